// One's own key for each provider, and the rooms that run on it.

import { Handshake, Hash, KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { useAction } from "../../api/action";
import { api } from "../../api/client";
import { refresh, useGet } from "../../api/query";
import { Page } from "../../base/page/Page";
import { useMe } from "../../base/session/session";
import { Button, buttonClass } from "../../base/ui/Button";
import { useConfirmation } from "../../base/ui/ConfirmDialog";
import { Dialog } from "../../base/ui/Dialog";
import { EmptyCard } from "../../base/ui/EmptyState";
import { formatRelative } from "../../base/ui/format";
import { List, Row, Section } from "../../base/ui/List";
import { Loaded } from "../../base/ui/Loaded";
import { ErrorNotice } from "../../base/ui/Notice";
import type { Credential, Provider } from "../../protocol/generated";
import { describeModel } from "../provider/presets";
import { AutoLendSwitch, CredentialForm } from "./CredentialForm";
import { describeExpiry } from "./expiry";

/** Rooms take a key up without anything happening on this page. */
const POLL_MS = 10_000;

export function CredentialsPage(): ReactNode {
  const providers = useGet("/providers");
  const query = useGet("/me/credentials", {}, POLL_MS);
  return (
    <Page
      title="Model keys"
      description="Lend your own key to a room, and take it back at any time. No member ever sees it."
    >
      <Loaded query={query}>
        {({ credentials }) => {
          if (!providers.data) return <ErrorNotice error={providers.error} />;
          if (providers.data.providers.length === 0) return <NoProviders />;
          return providers.data.providers.map((provider) => (
            <ProviderKey
              key={provider.name}
              provider={provider}
              credential={credentials.find((stored) => stored.provider === provider.name)}
            />
          ));
        }}
      </Loaded>
    </Page>
  );
}

function NoProviders(): ReactNode {
  const { admin } = useMe();
  const connect = (
    <Link href="/settings/providers" className={buttonClass()}>
      Connect a model
    </Link>
  );
  return (
    <EmptyCard icon={KeyRound} title="No model is connected yet" action={admin && connect}>
      Once a server admin connects one, you can add your own key for it here.
    </EmptyCard>
  );
}

type ProviderKeyProps = { provider: Provider; credential?: Credential };

function ProviderKey({ provider, credential }: ProviderKeyProps): ReactNode {
  const [editing, setEditing] = useState(false);
  const { name, hasSharedKey } = provider;
  return (
    <Section title={name} description={describeModel(provider)}>
      {credential ? (
        <StoredKey credential={credential} onReplace={() => setEditing(true)} />
      ) : (
        <List label={`Your key for ${name}`}>
          <Row
            lead={<KeyRound size={16} />}
            title="You have no key here"
            detail={`Rooms run on another member’s${hasSharedKey ? ", or on the shared key" : ""}.`}
          >
            <Button size="sm" onClick={() => setEditing(true)}>
              Add key
            </Button>
          </Row>
        </List>
      )}
      <Dialog open={editing} onOpenChange={setEditing} title={`Your key for ${name}`}>
        <CredentialForm provider={provider} stored={credential} onSaved={() => setEditing(false)} />
      </Dialog>
    </Section>
  );
}

function StoredKey(props: { credential: Credential; onReplace: () => void }): ReactNode {
  const { provider, autoLend, expiresAt, storedAt, fromSignIn, pausedRooms } = props.credential;
  const rooms = [
    ...props.credential.rooms.map((room) => ({ ...room, state: "Runs on your key" })),
    ...pausedRooms.map((room) => ({ ...room, state: "Paused until it has a new day’s budget" })),
  ];
  const [question, ask] = useConfirmation();
  const reload = (): Promise<void> => refresh("/me/credentials");
  const lend = useAction((autoLend: boolean) =>
    api.patch("/me/credentials/{provider}", { provider, body: { autoLend } }).then(reload),
  );
  const release = useAction((room: string) =>
    api.delete("/rooms/{id}/owner", { id: room }).then(reload),
  );
  const remove = (): void =>
    ask({
      title: `Delete your key for ${provider}?`,
      description: "Turns that run on it stop at once, and every room gives it back.",
      confirmLabel: "Delete key",
      danger: true,
      onConfirm: () => api.delete("/me/credentials/{provider}", { provider }).then(reload),
    });
  return (
    <>
      <List label={`Your key for ${provider}`}>
        <Row
          lead={<KeyRound size={16} />}
          title={fromSignIn ? "Your GitHub sign-in" : "Your key"}
          detail={`Stored ${formatRelative(storedAt)} · ${
            fromSignIn ? "ends when you sign out" : describeExpiry(expiresAt)
          }`}
        >
          <Button size="sm" variant="ghost" onClick={props.onReplace}>
            Replace
          </Button>
          <Button size="sm" variant="danger" onClick={remove}>
            Delete
          </Button>
        </Row>
        <Row
          lead={<Handshake size={16} />}
          title={<AutoLendSwitch checked={autoLend} onCheckedChange={lend.run} />}
        />
        {rooms.map(({ id, title, state }) => (
          <Row key={id} lead={<Hash size={16} />} title={title} detail={state}>
            <Button size="sm" aria-label={`Release from ${title}`} onClick={() => release.run(id)}>
              Release
            </Button>
          </Row>
        ))}
        {rooms.length === 0 && <Row title={null} detail="No room runs on it now." />}
      </List>
      <ErrorNotice error={lend.error ?? release.error} />
      {question}
    </>
  );
}
