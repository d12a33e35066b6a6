// What a turn used and on whose account: a quiet line that opens to the whole receipt.

import { Fragment, type ReactNode } from "react";
import { formatCount, formatDateTime, formatDuration } from "../../base/ui/format";
import { Popover } from "../../base/ui/Popover";
import type { Ending, Handle, Receipt } from "../../protocol/generated";
import { payerName } from "../../room/context/payer";
import { useRoomClient } from "../../room/context/RoomContext";
import { describeFill } from "./fill";
import styles from "./ReceiptLine.module.css";
import { toolName } from "./tool-name";

const ENDINGS: Record<Ending, string> = {
  done: "Finished",
  stopped: "Stopped by a member",
  failed: "Failed",
  fenced: "Its key was withdrawn",
  interrupted: "Its server went away",
};

export function ReceiptLine({ receipt }: { receipt: Receipt }): ReactNode {
  const { me } = useRoomClient();
  const { usage, took, payer } = receipt;
  const tokens = `${usage.estimated ? "≈ " : ""}${formatCount(usage.input + usage.output)} tokens`;
  const line = (
    <button type="button" className={styles.line}>
      <span className="visually-hidden">Receipt: </span>
      {[formatDuration(took), tokens, payerName(payer, me)].join(" · ")}
    </button>
  );
  return (
    <Popover trigger={line} label="Receipt" align="start" side="top">
      <h2 className={styles.title}>Receipt</h2>
      <dl className={styles.facts}>
        {facts(receipt, me).map(([label, value]) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
    </Popover>
  );
}

function facts(receipt: Receipt, me: Handle): Array<[string, string]> {
  const { askedBy, payer, provider, model, usage, started, took, tools, ending } = receipt;
  const count = (tokens: number): string =>
    `${tokens.toLocaleString("en")}${usage.estimated ? " (estimated)" : ""}`;
  return [
    ["Asked by", askedBy],
    ["Ran on", payerName(payer, me)],
    ["Model", [provider, model].filter(Boolean).join(" · ") || "None"],
    ["Tokens in", count(usage.input)],
    ["Tokens out", count(usage.output)],
    ["Context", receipt.context ? describeFill(receipt.context) : "Not known"],
    ["Started", formatDateTime(started)],
    ["Took", formatDuration(took)],
    ["Tools", tally(tools) || "None"],
    ["Ending", ENDINGS[ending] ?? ending],
  ];
}

/** "read plan, edit plan × 2" */
function tally(tools: string[]): string {
  const counts = new Map<string, number>();
  for (const tool of tools) counts.set(tool, (counts.get(tool) ?? 0) + 1);
  return [...counts]
    .map(([tool, count]) => (count > 1 ? `${toolName(tool)} × ${count}` : toolName(tool)))
    .join(", ");
}
