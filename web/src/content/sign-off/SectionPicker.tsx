// Chooses what a reviewer answers for: the whole plan, or some of its sections.

import type { ReactNode } from "react";
import { Checklist } from "../../base/ui/Checklist";
import { Loaded } from "../../base/ui/Loaded";
import { Segmented } from "../../base/ui/Tabs";
import { limits } from "../../protocol/generated";
import { useTopic } from "../../room/context/topic";

const EXTENTS = [
  { value: "whole", label: "Whole plan" },
  { value: "sections", label: "Some sections" },
] as const;

type SectionPickerProps = {
  /** Unset: the whole plan. */
  titles?: string[];
  onChange: (titles?: string[]) => void;
};

export function SectionPicker({ titles, onChange }: SectionPickerProps): ReactNode {
  return (
    <>
      <div>
        <Segmented
          label="What to review"
          value={titles ? "sections" : "whole"}
          options={EXTENTS}
          onChange={(extent) => onChange(extent === "whole" ? undefined : [])}
        />
      </div>
      {titles && <Headings titles={titles} onChange={onChange} />}
    </>
  );
}

function Headings({ titles, onChange }: Required<SectionPickerProps>): ReactNode {
  return (
    <Loaded query={useTopic("history", "/rooms/{id}/sign-off/sections")}>
      {({ sections }) => (
        <Checklist
          legend={sections.length > 0 ? "Which sections?" : "The plan has no headings."}
          options={sections.map(({ title, level }) => ({
            value: title,
            label: <bdi>{title}</bdi>,
            depth: level - 1,
          }))}
          ticked={titles}
          most={limits.REVIEW_SECTIONS}
          onChange={onChange}
        />
      )}
    </Loaded>
  );
}
