// Keeps in sight whose credential the Planner runs on, and opens the loan's details.

import { KeyRound, Unplug } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../../base/ui/Button";
import { deferred } from "../../base/ui/Deferred";
import { Popover } from "../../base/ui/Popover";
import type { Payer } from "../../protocol/generated";
import { payerName } from "../../room/context/payer";
import { useRoomProvider } from "../../room/context/provider";
import { useRoom, useRoomClient, useRoomInfo } from "../../room/context/RoomContext";
import styles from "./chip.module.css";
import { sharedLeft, useFreshFunding } from "./funding";

const LoanPanel = deferred(() => import("./LoanPanel"));

export function KeyChip(): ReactNode {
  const { me } = useRoomClient();
  const owner = useRoom((room) => room.owner);
  const named = useRoomInfo().provider;
  const provider = useRoomProvider();
  const funding = useFreshFunding().data;
  if (provider === undefined) return null;

  const connected = provider !== "none";
  const unowned: Payer = { kind: connected && provider.hasSharedKey ? "shared" : "nobody" };
  // A paused loan whose day has come pays for the next request.
  const next = funding?.payer.kind === "member" ? funding.payer.handle : undefined;
  const lender = owner?.handle ?? (next === funding?.paused?.handle ? next : undefined);
  const payer: Payer = lender ? { kind: "member", handle: lender } : unowned;
  const spent = payer.kind === "shared" && funding !== undefined && sharedLeft(funding) === 0;
  const missing = named ? "Provider removed" : "No model";
  const name = spent ? "Shared key spent" : payerName(payer, me);
  const trigger = (
    <Button
      variant="ghost"
      size="sm"
      className={styles.chip}
      icon={connected ? KeyRound : Unplug}
      data-lent={lender && ""}
      data-unusable={!connected || spent ? "" : undefined}
    >
      <span className="visually-hidden">Planner’s key: </span>
      <span className={styles.name}>{connected ? name : missing}</span>
    </Button>
  );
  return (
    <Popover trigger={trigger} label="The Planner’s key">
      <LoanPanel provider={provider} />
    </Popover>
  );
}
