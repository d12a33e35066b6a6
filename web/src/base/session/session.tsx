// Who is signed in, and to what kind of server.

import { createContext, type ReactNode, useContext, useEffect, useState } from "react";
import { claimPage } from "../../api/account";
import { onUnauthorized } from "../../api/client";
import { type Query, refresh, useGet } from "../../api/query";
import type { Instance, User } from "../../protocol/generated";
import { followLeaving, forgetSavedPlans } from "../browser/kept";

type SessionState = {
  instance: Instance;
  /** Stays set after the session expires, so that the screen and what was typed there stay too. */
  user?: User;
  expired: boolean;
};

const Session = createContext<SessionState | undefined>(undefined);

export function useSession(): SessionState {
  const session = useContext(Session);
  if (!session) throw new Error("useSession needs a SessionProvider");
  return session;
}

/** The account that is signed in. For screens inside the shell, which always have one. */
export function useMe(): User {
  const { user } = useSession();
  if (!user) throw new Error("useMe needs someone to be signed in");
  return user;
}

/** Asks the server again who is signed in. If nobody is any more, the app asks for a sign-in. */
export function refreshSession(): Promise<void> {
  return refresh("/me");
}

type ProviderProps = {
  /** What to show until the server has said who is signed in. */
  waiting: (query: Query<unknown>) => ReactNode;
  children: ReactNode;
};

export function SessionProvider({ waiting, children }: ProviderProps): ReactNode {
  const instance = useGet("/instance");
  const me = useGet("/me");
  // An outage says nothing about the session, so the server's last word on it stands.
  const [signedOut, setSignedOut] = useState(false);
  const refused = me.error?.code === "unauthorized";
  if ((refused || !me.error) && refused !== signedOut) setSignedOut(refused);
  const handle = me.data?.handle;
  // Another tab signed in as someone else, who must not see or send what this one holds.
  const taken = handle !== undefined && !claimPage(handle);

  useEffect(() => {
    if (!handle) return;
    if (taken) location.reload();
    return onUnauthorized((path) => path === "/me" || refreshSession());
  }, [handle, taken]);

  useEffect(() => (handle ? followLeaving(handle) : undefined), [handle]);
  useEffect(() => void (signedOut && forgetSavedPlans()), [signedOut]);

  if (!instance.data) return waiting(instance);
  if (taken || (!me.data && !signedOut)) return waiting(me);
  const session = { instance: instance.data, user: me.data, expired: signedOut && !!me.data };
  return <Session value={session}>{children}</Session>;
}
