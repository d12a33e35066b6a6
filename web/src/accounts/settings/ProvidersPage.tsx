// The model endpoints that rooms can use.

import { Bot, Cpu, Pencil, PlugZap, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "../../api/client";
import { useGet } from "../../api/query";
import { Page } from "../../base/page/Page";
import { Button, IconButton } from "../../base/ui/Button";
import { useConfirmation } from "../../base/ui/ConfirmDialog";
import { Dialog } from "../../base/ui/Dialog";
import { EmptyCard } from "../../base/ui/EmptyState";
import { formatCount } from "../../base/ui/format";
import { List, Row } from "../../base/ui/List";
import { Loaded } from "../../base/ui/Loaded";
import { Badge } from "../../base/ui/Notice";
import type { Provider } from "../../protocol/generated";
import { CheckDialog } from "../provider/CheckDialog";
import { ProviderEditor } from "../provider/ProviderEditor";
import { describeModel } from "../provider/presets";

export function ProvidersPage(): ReactNode {
  const query = useGet("/providers");
  const [editing, setEditing] = useState<{ stored?: Provider }>();
  const [checking, setChecking] = useState<string>();
  const [question, ask] = useConfirmation();
  const stored = editing?.stored;
  const remove = ({ name }: Provider): void =>
    ask({
      title: `Delete ${name}?`,
      description: "Its shared key and every member’s key for it are deleted too.",
      confirmLabel: "Delete provider",
      danger: true,
      onConfirm: () => api.delete("/providers/{name}", { name }).then(query.refresh),
    });
  return (
    <Page
      title="Providers"
      description="The models that the Planner can run on. Each room uses one."
      action={
        <Button variant="primary" icon={Plus} disabled={!query.data} onClick={() => setEditing({})}>
          Add provider
        </Button>
      }
    >
      <Loaded query={query}>
        {({ providers }) =>
          providers.length === 0 ? (
            <EmptyCard icon={Cpu} title="No model is connected yet">
              Add OpenAI, OpenRouter, Ollama, llama.cpp or any compatible endpoint. With no key,
              start Planroom with <code>--local-model</code>. Until then, conversations and plans
              work, but the Planner can’t answer.
            </EmptyCard>
          ) : (
            <List label="Providers">
              {providers.map((provider) => (
                <ProviderRow key={provider.name} provider={provider}>
                  <IconButton
                    icon={PlugZap}
                    label={`Check ${provider.name}`}
                    onClick={() => setChecking(provider.name)}
                  />
                  <IconButton
                    icon={Pencil}
                    label={`Edit ${provider.name}`}
                    onClick={() => setEditing({ stored: provider })}
                  />
                  <IconButton
                    icon={Trash2}
                    label={`Delete ${provider.name}`}
                    onClick={() => remove(provider)}
                  />
                </ProviderRow>
              ))}
            </List>
          )
        }
      </Loaded>
      <Dialog
        wide
        open={editing !== undefined}
        onOpenChange={() => setEditing(undefined)}
        title={stored ? `Edit ${stored.name}` : "Add a provider"}
      >
        <ProviderEditor
          stored={stored}
          others={query.data?.providers.filter(({ name }) => name !== stored?.name) ?? []}
          submitLabel="Save provider"
          onSaved={() => setEditing(undefined)}
        />
      </Dialog>
      {checking && <CheckDialog name={checking} onClose={() => setChecking(undefined)} />}
      {question}
    </Page>
  );
}

function ProviderRow(props: { provider: Provider; children: ReactNode }): ReactNode {
  const { name, agent, hasSharedKey, machineSignIn } = props.provider;
  const tokens = props.provider.foundContextTokens ?? props.provider.contextTokens;
  const unknown = agent ? "" : " · context size not known, 32,768 assumed";
  const context = tokens ? ` · ${formatCount(tokens)} context` : unknown;
  return (
    <Row
      lead={agent ? <Bot size={16} /> : <Cpu size={16} />}
      title={
        <>
          {name} {props.provider.default && <Badge tone="accent">Default</Badge>}
          {hasSharedKey && <Badge>{machineSignIn ? "Server’s sign-in" : "Shared key"}</Badge>}
        </>
      }
      detail={describeModel(props.provider) + context}
    >
      {props.children}
    </Row>
  );
}
