// The inbox: what waits for this member, in every room.

import {
  AtSign,
  BadgeAlert,
  BadgeCheck,
  Check,
  CircleHelp,
  FileDiff,
  Inbox,
  ListChecks,
  type LucideIcon,
  MessageSquare,
  Reply,
  ShieldQuestion,
  Sparkles,
  UserPlus,
} from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useGet } from "../../api/query";
import { Page } from "../../base/page/Page";
import { useNames } from "../../base/people/names";
import { useSession } from "../../base/session/session";
import { IconButton } from "../../base/ui/Button";
import { EmptyCard } from "../../base/ui/EmptyState";
import { List } from "../../base/ui/List";
import { Loaded } from "../../base/ui/Loaded";
import { Notice } from "../../base/ui/Notice";
import { toastError } from "../../base/ui/Toast";
import type { InboxItem } from "../../protocol/generated";
import { namedHeadline } from "../search/hits";
import { ResultRow } from "../search/ResultRow";
import { markSeen } from "./marks";
import { NotificationSwitch } from "./NotificationSwitch";
import { keyOf, useInbox } from "./queries";

const ICONS: Record<string, LucideIcon> = {
  mention: AtSign,
  question: CircleHelp,
  signOff: BadgeCheck,
  comment: MessageSquare,
  approval: ShieldQuestion,
  accessRequest: UserPlus,
  verdict: BadgeCheck,
  signedOff: BadgeCheck,
  outdated: BadgeAlert,
  reply: Reply,
  commentReply: MessageSquare,
  suggestion: FileDiff,
  turn: Sparkles,
  task: ListChecks,
  news: BadgeAlert,
};

export default function InboxPage(): ReactNode {
  const query = useInbox();
  const { mail } = useSession().instance;
  return (
    <Page title="Inbox">
      <Loaded query={query}>
        {({ items }) =>
          items.length > 0 ? (
            <List label="Waiting for you">
              {items.map((item) => (
                <Item key={keyOf(item)} item={item} />
              ))}
            </List>
          ) : (
            <EmptyCard icon={Inbox} title="Nothing waits for you">
              Mentions, replies, reviews, tasks and what the Planner asks arrive here.
            </EmptyCard>
          )
        }
      </Loaded>
      {query.data?.more && <Notice>Older items appear as you deal with these.</Notice>}
      <NotificationSwitch />
      {mail && <MailHint />}
    </Page>
  );
}

function MailHint(): ReactNode {
  const { data } = useGet("/me/mail");
  if (!data || data.address) return null;
  return (
    <Notice>
      To hear of these while you are away,{" "}
      <Link href="/settings/notifications">add your email address</Link>.
    </Notice>
  );
}

function Item({ item }: { item: InboxItem }): ReactNode {
  useNames();
  const dismiss = (): unknown => markSeen(item).catch(toastError);
  return (
    <ResultRow
      icon={ICONS[item.kind] ?? Inbox}
      href={item.path}
      headline={namedHeadline(item)}
      source={item}
      onOpen={item.dismissible && item.kind !== "mention" ? dismiss : undefined}
    >
      {item.dismissible && <IconButton icon={Check} size="sm" label="Dismiss" onClick={dismiss} />}
    </ResultRow>
  );
}
