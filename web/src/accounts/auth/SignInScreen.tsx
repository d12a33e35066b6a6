// Signing in. It stands in for any screen at that screen's address, which then simply appears.

import type { ReactNode } from "react";
import { Link, Redirect, useLocation, useSearch } from "wouter";
import { useFragment } from "../../base/browser/fragment";
import { useSession } from "../../base/session/session";
import { Notice } from "../../base/ui/Notice";
import { AccountForm, signIn } from "./AccountForm";
import { Entrance } from "./Entrance";
import { OutsideSignIn } from "./OutsideSignIn";
import { SignInFailed } from "./outcomes";

export default function SignInScreen(): ReactNode {
  const { instance, user, expired } = useSession();
  const [path] = useLocation();
  const search = useSearch();
  const failure = new URLSearchParams(useFragment()).get("error");

  if (failure) return <SignInFailed reason={failure} />;
  if (user && !expired) return <Redirect to="/" replace />;
  return (
    <Entrance
      title="Sign in"
      lead="Pick up the plan where your team left it."
      footer={
        <>
          No account yet? Ask a teammate for an invite link.{" "}
          {instance.mail ? (
            <Link href="/forgot-password">Forgot your password?</Link>
          ) : (
            "Forgot your password? An admin can reset it."
          )}
        </>
      }
    >
      {instance.needsSetup && (
        <Notice tone="warning">
          This server has no admin yet. <Link href="/setup">Set it up</Link> first.
        </Notice>
      )}
      <OutsideSignIn start={{ next: search ? `${path}?${new URLSearchParams(search)}` : path }} />
      <AccountForm submitLabel="Sign in" onSubmit={signIn} />
    </Entrance>
  );
}
