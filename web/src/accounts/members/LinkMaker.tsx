// Makes, lists and revokes invite links, to a room or to the team.

import { Link2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAction } from "../../api/action";
import type { Query } from "../../api/query";
import { copyText } from "../../base/browser/clipboard";
import { useSession } from "../../base/session/session";
import { Button } from "../../base/ui/Button";
import { CopyField } from "../../base/ui/CopyField";
import { Form, Inline, Select } from "../../base/ui/Field";
import { DAY, formatRelative, HOUR, plural } from "../../base/ui/format";
import { List, Row } from "../../base/ui/List";
import { Loaded } from "../../base/ui/Loaded";
import { ErrorNotice, Notice } from "../../base/ui/Notice";
import { type InviteId, limits, type TeamInvite } from "../../protocol/generated";
import { MailInvite } from "../mail/MailInvite";

const LIFETIMES = [HOUR, DAY, limits.INVITE_SECONDS, limits.INVITE_SECONDS_MAX];

function lasting(seconds: number): string {
  return `For ${seconds < DAY ? plural(seconds / HOUR, "hour") : plural(seconds / DAY, "day")}`;
}

type LinkMakerProps<T> = {
  invites: Query<{ invites: T[] }>;
  /** Such as "Editor link". */
  nameOf: (invite: T) => string;
  /** What a link that is made now would be called. Another kind of link is not shown under it. */
  making: string;
  make: (expiresIn: number) => Promise<T & { url: string }>;
  revoke: (invite: InviteId) => Promise<unknown>;
  autoFocus?: boolean;
  /** Further choices for the link. */
  children?: ReactNode;
};

export function LinkMaker<T extends TeamInvite>(props: LinkMakerProps<T>): ReactNode {
  const { invites, nameOf, making, autoFocus, children } = props;
  const { loopbackOnly, mail } = useSession().instance;
  const [expiresIn, setExpiresIn] = useState<number>(limits.INVITE_SECONDS);
  // One for each choice: a secret comes only once, and trying another choice must not lose it.
  const [made, setMade] = useState<Record<string, { id: InviteId; url: string }>>({});
  const [copied, setCopied] = useState<InviteId>();
  const choice = `${making} ${expiresIn}`;

  const create = useAction(async () => {
    const { id, url } = await props.make(expiresIn);
    setMade((before) => ({ ...before, [choice]: { id, url } }));
    setCopied((await copyText(url)) ? id : undefined);
    await invites.refresh();
  });
  const revoke = useAction(async (invite: InviteId) => {
    await props.revoke(invite);
    await invites.refresh();
  });
  const link = made[choice];
  // A removal or a demotion revokes links too. Without a fresh list, a link counts as live.
  const unsure = create.pending || invites.error !== undefined;
  const live = unsure || invites.data?.invites.some(({ id }) => id === link?.id);
  const shown = live ? link : undefined;

  return (
    <>
      <Form onSubmit={create.run}>
        <Inline>
          <Select
            aria-label="Link lasts"
            value={expiresIn}
            options={LIFETIMES.map((seconds) => [seconds, lasting(seconds)])}
            onChange={setExpiresIn}
          />
          {children}
          <Button
            autoFocus={autoFocus}
            type="submit"
            variant={shown ? "secondary" : "primary"}
            busy={create.pending}
          >
            Create link
          </Button>
        </Inline>
      </Form>
      <ErrorNotice error={create.error ?? revoke.error} />
      {shown && (
        <CopyField
          label="Invite link"
          value={shown.url}
          hint={`${copied === shown.id ? "Copied. " : ""}It is shown only this once.`}
        />
      )}
      {shown && mail && <MailInvite url={shown.url} />}
      {loopbackOnly && <LoopbackNotice />}
      <Loaded query={invites}>
        {({ invites }) =>
          invites.length > 0 && (
            <List label="Open invites">
              {invites.map((invite) => (
                <Row
                  key={invite.id}
                  lead={<Link2 size={16} />}
                  title={nameOf(invite)}
                  detail={`By ${invite.invitedBy ?? "the operator"} · ${invite.uses} joined · expires ${formatRelative(invite.expiresAt)}`}
                >
                  <Button size="sm" variant="ghost" onClick={() => revoke.run(invite.id)}>
                    Revoke
                  </Button>
                </Row>
              ))}
            </List>
          )
        }
      </Loaded>
    </>
  );
}

function LoopbackNotice(): ReactNode {
  return (
    <Notice tone="warning">
      <p>
        <strong>Only this machine can reach the server</strong>, so a link won’t open for others.
      </p>
      <p>
        To share it on your network, restart with <code>--listen 0.0.0.0:8787</code> (or{" "}
        <code>PLANROOM_LISTEN</code>) and open it by this machine’s network address. Or put it
        behind a proxy and set <code>PLANROOM_PUBLIC_URL</code>.
      </p>
    </Notice>
  );
}
