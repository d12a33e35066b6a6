// What any invite link shows: what it is for, and the ways for its holder to get in.

import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { useAction } from "../../api/action";
import { api } from "../../api/client";
import { useOnce } from "../../api/query";
import { useFragment } from "../../base/browser/fragment";
import { refreshSession, useSession } from "../../base/session/session";
import { Button } from "../../base/ui/Button";
import { formatRelative } from "../../base/ui/format";
import { ErrorNotice } from "../../base/ui/Notice";
import type { InviteAcceptance, SignIn } from "../../protocol/generated";
import { AccountForm } from "./AccountForm";
import { Entrance } from "./Entrance";
import { OutsideSignIn } from "./OutsideSignIn";
import { DeadLink, LookingUp } from "./outcomes";

/** `destination` is where joining leads. */
type Offer = { title: string; lead: string; expiresAt: number; destination: string };

export type InviteKind = {
  /** The address of such links, before the #. */
  path: string;
  preview: (token: string) => Promise<Offer>;
  accept: (body: InviteAcceptance) => Promise<unknown>;
};

type LinkProps = { kind: InviteKind; token: string };

export function Invitation({ kind }: { kind: InviteKind }): ReactNode {
  const token = useFragment();
  if (token) return <Preview key={token} kind={kind} token={token} />;
  return <DeadEnd reason="The link is cut short: the part after # is missing." />;
}

function Preview({ kind, token }: LinkProps): ReactNode {
  const query = useOnce([kind.path, token], () => kind.preview(token));
  const { data: invite, error } = query;
  if (invite) return <Acceptance kind={kind} token={token} invite={invite} />;
  if (error?.code === "not_found") return <DeadEnd reason="It has expired or was revoked." />;
  return <LookingUp title="Opening your invite" query={query} />;
}

function DeadEnd({ reason }: { reason: string }): ReactNode {
  return (
    <DeadLink title="This invite doesn’t work" reason={`${reason} Ask its sender for a new one.`} />
  );
}

function Acceptance({ kind, token, invite }: LinkProps & { invite: Offer }): ReactNode {
  const { user, expired } = useSession();
  const [, navigate] = useLocation();
  const [isNew, setIsNew] = useState(true);

  async function accept(newAccount?: SignIn): Promise<void> {
    await kind.accept({ token, ...newAccount });
    await refreshSession();
    navigate(invite.destination, { replace: true });
  }
  async function signInAndAccept(account: SignIn): Promise<void> {
    await api.post("/session", { body: account });
    await accept();
  }
  const join = useAction(accept);

  const heading = { title: invite.title, lead: invite.lead };
  if (user && !expired) {
    return (
      <Entrance {...heading} footer={`This invite expires ${formatRelative(invite.expiresAt)}.`}>
        <ErrorNotice error={join.error} />
        <Button variant="primary" size="lg" action={join}>
          Join as {user.handle}
        </Button>
      </Entrance>
    );
  }
  const footer = (
    <>
      {isNew ? "Already have an account? " : "New here? "}
      <button type="button" onClick={() => setIsNew(!isNew)}>
        {isNew ? "Sign in instead" : "Create an account"}
      </button>
    </>
  );
  return (
    <Entrance {...heading} footer={footer}>
      {/* The service only signs its user in, so joining takes a second visit here. */}
      <OutsideSignIn start={{ invite: token, next: `${kind.path}#${token}` }} />
      <AccountForm
        key={String(isNew)}
        isNew={isNew}
        submitLabel={isNew ? "Create account and join" : "Sign in and join"}
        onSubmit={isNew ? accept : signInAndAccept}
      />
    </Entrance>
  );
}
