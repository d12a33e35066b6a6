// Picks the members who are asked to sign off.

import { type ReactNode, useState } from "react";
import { useAction } from "../../api/action";
import { api } from "../../api/client";
import { Person } from "../../base/people/Person";
import { ActionForm } from "../../base/ui/ActionForm";
import { Avatar } from "../../base/ui/Avatar";
import { Checklist } from "../../base/ui/Checklist";
import { Notice } from "../../base/ui/Notice";
import type { Handle, Reviewer } from "../../protocol/generated";
import { useRoomInfo, useStanding } from "../../room/context/RoomContext";
import { SectionPicker } from "./SectionPicker";

export function AskForm({ reviewers }: { reviewers: Reviewer[] }): ReactNode {
  const { id, members } = useRoomInfo();
  const { canEdit } = useStanding();
  const [ticked, setTicked] = useState<Handle[]>([]);
  const [sections, setSections] = useState<string[]>();
  const candidates = members.filter(({ handle }) => !reviewers.some((it) => it.handle === handle));
  const handles = candidates.map(({ handle }) => handle).filter((one) => ticked.includes(one));
  const ask = useAction(async () => {
    await api.post("/rooms/{id}/sign-off/reviewers", { id, body: { handles, sections } });
    setSections(undefined);
    setTicked([]);
  });

  if (!canEdit)
    return reviewers.length === 0 && <Notice>Nobody has been asked to sign off.</Notice>;
  if (candidates.length === 0) return null;
  return (
    <ActionForm
      action={ask}
      submitLabel="Ask to sign off"
      disabled={handles.length === 0 || sections?.length === 0}
    >
      <Checklist
        legend={reviewers.length > 0 ? "Ask more members" : "Who should sign off?"}
        options={candidates.map(({ handle, role }) => ({
          value: handle,
          label: (
            <>
              <Avatar handle={handle} size={20} />
              <span>
                <Person handle={handle} />
              </span>
              <small>{role}</small>
            </>
          ),
        }))}
        ticked={handles}
        onChange={setTicked}
      />
      <SectionPicker titles={sections} onChange={setSections} />
    </ActionForm>
  );
}
