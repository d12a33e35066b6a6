// Brings into sight the pane that the address points into.

import { useEffect, useEffectEvent } from "react";
import { useSearchParams } from "wouter";

const INTO_PLAN = [
  "plan",
  "decision",
  "question",
  "review",
  "sign-off",
  "comment",
  "task",
  "cited",
];

type Pane = "plan" | "conversation";

export function usePaneLink(show: (pane: Pane) => void, shows: (pane: Pane) => boolean): void {
  const chat = shows("conversation");
  const [address, setAddress] = useSearchParams();
  const intoPlan = INTO_PLAN.some((key) => address.has(key));
  const write = address.has("write");
  const intoChat = write || address.has("approval");
  const reveal = useEffectEvent(show);
  useEffect(() => void (intoPlan && reveal("plan")), [intoPlan]);
  useEffect(() => {
    if (!intoChat) return;
    if (!chat) return reveal("conversation");
    if (write) document.querySelector<HTMLElement>("textarea[aria-label=Message]")?.focus();
    setAddress({}, { replace: true });
  }, [intoChat, write, chat, setAddress]);
}
