// What a link or an outside sign-in shows while it is looked up, and when it leads nowhere.

import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Query } from "../../api/query";
import { Button, buttonClass } from "../../base/ui/Button";
import { ErrorNotice, Notice } from "../../base/ui/Notice";
import { Loading } from "../../base/ui/Spinner";
import { Entrance } from "./Entrance";
import { departure } from "./OutsideSignIn";

export function LookingUp({ title, query }: { title: string; query: Query<unknown> }): ReactNode {
  const { error, refresh } = query;
  return (
    <Entrance title={title}>
      {error ? <ErrorNotice error={error} /> : <Loading />}
      {error && <Button onClick={refresh}>Try again</Button>}
    </Entrance>
  );
}

export function DeadLink({ title, reason }: { title: string; reason: string }): ReactNode {
  return (
    <Entrance title={title} lead={reason}>
      <Link href="/" className={buttonClass({ size: "lg" })}>
        Go to Planroom
      </Link>
    </Entrance>
  );
}

export function SignInFailed({ reason }: { reason: string }): ReactNode {
  return (
    <Entrance title="That sign-in didn’t work">
      <Notice tone="danger">{reason}</Notice>
      <Link href={departure()} replace className={buttonClass({ variant: "primary", size: "lg" })}>
        Go back and try again
      </Link>
    </Entrance>
  );
}
