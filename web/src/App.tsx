// Chooses the screen for the address and the session.

import type { ReactNode } from "react";
import { Route } from "wouter";
import { RoomScreen } from "./room/RoomScreen";
import { SessionProvider, useSession } from "./session/session";
import { RoomLinks } from "./shell/RoomLinks";
import { Shell } from "./shell/Shell";
import { Loading } from "./ui/Spinner";

export function App(): ReactNode {
  return (
    <SessionProvider waiting={() => <Loading />}>
      <Screens />
    </SessionProvider>
  );
}

function Screens(): ReactNode {
  if (!useSession().user) return null;
  return (
    <Shell navigation={<RoomLinks />}>
      <Route path="/rooms/:id">{({ id }) => <RoomScreen key={id} id={id} />}</Route>
    </Shell>
  );
}
