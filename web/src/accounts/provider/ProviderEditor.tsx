// The form for a provider: an endpoint's, or an agent's where the operator offers some.

import { type ReactNode, useState } from "react";
import { useGet } from "../../api/query";
import { Loaded } from "../../base/ui/Loaded";
import { Segmented } from "../../base/ui/Tabs";
import { AgentForm } from "./AgentForm";
import styles from "./editor.module.css";
import { ProviderForm, type ProviderFormProps } from "./ProviderForm";

const SORTS = [
  { value: "endpoint", label: "Model endpoint" },
  { value: "agent", label: "Agent" },
];

export function ProviderEditor(props: ProviderFormProps): ReactNode {
  const query = useGet("/agents");
  const [sort, setSort] = useState(props.stored?.agent ? "agent" : "endpoint");
  return (
    <div className={styles.editor}>
      {!props.stored && Boolean(query.data?.agents.length) && (
        <Segmented label="Kind of provider" value={sort} options={SORTS} onChange={setSort} />
      )}
      {sort === "agent" ? (
        <Loaded query={query}>{({ agents }) => <AgentForm {...props} agents={agents} />}</Loaded>
      ) : (
        <ProviderForm {...props} />
      )}
    </div>
  );
}
