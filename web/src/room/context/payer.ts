// Names whose credential something runs on.

import type { Handle, Payer } from "../../protocol/generated";

/** "Your key", "alice’s key", "Shared key" or "No key" */
export function payerName(payer: Payer, me: Handle): string {
  if (payer.kind === "member") return payer.handle === me ? "Your key" : `${payer.handle}’s key`;
  return payer.kind === "shared" ? "Shared key" : "No key";
}
