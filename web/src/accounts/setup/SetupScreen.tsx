// From the link that the server prints to a first room: an admin, a model, a team, a room.

import type { ReactNode } from "react";
import { Link, Redirect, useLocation } from "wouter";
import { api } from "../../api/client";
import { refresh, useGet } from "../../api/query";
import { useFragment } from "../../base/browser/fragment";
import { refreshSession, useSession } from "../../base/session/session";
import { buttonClass } from "../../base/ui/Button";
import { Loaded } from "../../base/ui/Loaded";
import { Notice } from "../../base/ui/Notice";
import type { SignIn } from "../../protocol/generated";
import { NewRoomForm } from "../../room/list/NewRoom";
import { AccountForm } from "../auth/AccountForm";
import { Entrance } from "../auth/Entrance";
import { LocalModelHint } from "../provider/LocalModelHint";
import { ProviderEditor } from "../provider/ProviderEditor";
import { TEAM_POWERS, TeamInvites } from "../team/TeamInvites";
import { SavedModel } from "./SavedModel";
import { LaterSteps, Steps } from "./Steps";

const PRIMARY = buttonClass({ variant: "primary", size: "lg" });

/** Each step has an address, so that a reload stays on it. */
export default function SetupScreen({ step }: { step?: string }): ReactNode {
  const { instance, user } = useSession();
  const token = useFragment();
  if (user?.admin) {
    if (step === "team") return <TeamStep />;
    if (step === "room") return <RoomStep />;
    return step === "model" ? <ModelStep /> : <Redirect to="/setup/model" replace />;
  }
  if (!instance.needsSetup) return <AlreadySetUp />;
  return token ? <AdminStep token={token} /> : <LinkMissing />;
}

function LinkMissing(): ReactNode {
  return (
    <Entrance
      title="Open the set-up link"
      lead="This server has no admin yet. To prove that it is yours, open the link that it printed when it started."
      footer={<Link href="/sign-in">I have an account already</Link>}
    >
      <Notice>
        <p>
          Look in its terminal, or in <code>docker compose logs</code>, for an address with{" "}
          <code>/setup#</code> in it.
        </p>
        <p>If the output is gone, restart Planroom and it prints a new link.</p>
      </Notice>
    </Entrance>
  );
}

function AlreadySetUp(): ReactNode {
  return (
    <Entrance
      title="Planroom is set up already"
      lead="The set-up link works only until there is an admin. Sign in, or ask the admin for an invite."
    >
      <Link href="/sign-in" className={PRIMARY}>
        Go to sign-in
      </Link>
    </Entrance>
  );
}

function AdminStep({ token }: { token: string }): ReactNode {
  async function create(account: SignIn): Promise<void> {
    await api.post("/setup", { body: { token, ...account } });
    await refreshSession();
    await refresh("/instance");
  }
  return (
    <Entrance
      progress={<Steps current={0} />}
      title="Welcome to Planroom"
      lead="Start with your own account. It will be this server’s admin."
    >
      <AccountForm isNew submitLabel="Create account" onSubmit={create} />
    </Entrance>
  );
}

function ModelStep(): ReactNode {
  const providers = useGet("/providers");
  const [, navigate] = useLocation();
  const connected = providers.data?.providers[0];
  return (
    <Entrance
      wide={!connected}
      progress={<Steps current={1} />}
      title="Connect a model"
      lead="The Planner runs on a model of your choice, hosted or on your own machine."
      footer={
        !connected && (
          <>
            The conversation and the plan work without one.{" "}
            <Link href="/setup/team">Skip for now</Link>
          </>
        )
      }
    >
      <Loaded query={providers}>
        {() =>
          connected ? (
            <SavedModel provider={connected} onDone={() => navigate("/setup/team")} />
          ) : (
            <>
              <ProviderEditor
                others={[]}
                submitLabel="Save and continue"
                onSaved={() => navigate("/setup/team")}
              />
              <LocalModelHint />
            </>
          )
        }
      </Loaded>
    </Entrance>
  );
}

function TeamStep(): ReactNode {
  return (
    <Entrance
      progress={<LaterSteps current={2} />}
      title="Invite your team"
      lead={`One link serves them all. ${TEAM_POWERS}`}
      footer="You can do this later too, in Settings, under People."
    >
      <TeamInvites />
      <Link href="/setup/room" className={buttonClass({ size: "lg" })}>
        Continue
      </Link>
    </Entrance>
  );
}

function RoomStep(): ReactNode {
  return (
    <Entrance
      progress={<LaterSteps current={3} />}
      title="Open your first room"
      lead="A room holds one plan and the conversation about it. It is private until you invite people or open it to the team."
      footer={<Link href="/">I’ll do this later</Link>}
    >
      <NewRoomForm />
    </Entrance>
  );
}
