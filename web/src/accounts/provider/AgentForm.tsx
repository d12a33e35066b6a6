// Makes a provider of one of the operator's agents, or changes one.

import { PlugZap } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { useAction } from "../../api/action";
import { api } from "../../api/client";
import { refresh } from "../../api/query";
import { Button } from "../../base/ui/Button";
import { Actions } from "../../base/ui/Dialog";
import { Field, Form, Input, SecretInput, Select, VERBATIM } from "../../base/ui/Field";
import { ErrorNotice, Notice } from "../../base/ui/Notice";
import type { AgentInfo, ProviderCheck } from "../../protocol/generated";
import { type AgentDraft, agentDraft, agentSettingsOf, trialOf } from "./agent-draft";
import { BudgetFields } from "./BudgetFields";
import { CHECK, CheckReport } from "./CheckReport";
import { nameOf } from "./draft";
import type { ProviderFormProps } from "./ProviderForm";
import { NameField, TermsFields } from "./SharedFields";

const GITHUB_TOKEN_HINT = "A fine-grained token with the Copilot Requests permission.";

type AgentFormProps = ProviderFormProps & { agents: AgentInfo[] };
type FieldsProps = { draft: AgentDraft; edit: (change: Partial<AgentDraft>) => void };

export function AgentForm(props: AgentFormProps): ReactNode {
  const { agents, stored } = props;
  const agent = stored ? agents.find(({ name }) => name === stored.agent) : agents[0];
  if (agent) return <Filled {...props} first={agent} />;
  return <Notice tone="warning">The config file has no agent named {stored?.agent} now.</Notice>;
}

function Filled(props: AgentFormProps & { first: AgentInfo }): ReactNode {
  const { agents, first, stored, others, submitLabel, onSaved } = props;
  const [draft, setDraft] = useState(() => agentDraft(first, others, stored));
  const edit = (change: Partial<AgentDraft>): void => setDraft((now) => ({ ...now, ...change }));
  const [checked, setChecked] = useState<{ agent: string; trial: string; found: ProviderCheck }>();
  const agent = draft.agent.name;
  const trial = trialOf(draft, stored);
  const known = checked?.agent === agent ? checked : undefined;

  const check = useAction(async () => {
    const found = await api.post("/agents/{name}/check", { name: agent, body: trial }, CHECK);
    setChecked({ agent, trial: JSON.stringify(trial), found });
  });
  const save = useAction(async () => {
    const name = nameOf(draft.name, others);
    await api.put("/providers/{name}", { name, body: agentSettingsOf(draft) });
    await refresh("/providers");
    onSaved();
  });

  function choose(name: string): void {
    const chosen = agents.find((agent) => agent.name === name);
    if (chosen) setDraft(agentDraft(chosen, others));
  }

  return (
    <Form onSubmit={save.run}>
      <Field
        label="Agent"
        hint={
          draft.agent.ownTools
            ? "From the server’s config file. Its own file and shell tools ask the room first."
            : "From the server’s config file. Its own file and shell tools are off."
        }
      >
        <Select
          disabled={!!stored}
          value={agent}
          options={agents.map(({ name }) => [name, name])}
          onChange={choose}
        />
      </Field>
      {!stored && others.length > 0 && <NameField name={draft.name} edit={edit} />}
      <SharedKey
        draft={draft}
        edit={edit}
        keyStored={stored?.hasSharedKey && !stored.machineSignIn}
      />
      {draft.shared !== "nothing" && (
        <BudgetFields budget={draft.budget} onChange={(budget) => edit({ budget })} />
      )}
      <Model draft={draft} edit={edit} offered={known?.found.models.map(({ id }) => id) ?? []} />
      <TermsFields
        draft={draft}
        edit={edit}
        offersLimit={draft.shared !== "nothing" || draft.allowance !== undefined}
        offersDefault={others.length > 0 && !stored?.default}
      />
      <ErrorNotice error={save.error ?? check.error} />
      {check.pending && <Notice>Starting the agent. Its first start may take a minute.</Notice>}
      {!check.pending && known?.trial === JSON.stringify(trial) && (
        <CheckReport check={known.found} />
      )}
      <Actions>
        <Button icon={PlugZap} action={check}>
          Check agent
        </Button>
        <Button type="submit" variant="primary" busy={save.pending}>
          {submitLabel}
        </Button>
      </Actions>
    </Form>
  );
}

function SharedKey({ draft, edit, keyStored }: FieldsProps & { keyStored?: boolean }): ReactNode {
  const { takesKey, takesGithubToken, machineSignIn } = draft.agent;
  return (
    <>
      <Field label="Shared key" hint="For rooms where no member has lent a key.">
        <Select
          value={draft.shared}
          options={[
            ["nothing", "None"],
            takesKey && ["key", takesGithubToken ? "A GitHub token" : "An API key"],
            machineSignIn && ["machine", "The server’s own sign-in"],
          ]}
          onChange={(shared) => edit({ shared })}
        />
      </Field>
      {draft.shared === "key" && (
        <Field
          label={takesGithubToken ? "GitHub token" : "API key"}
          hint={takesGithubToken ? GITHUB_TOKEN_HINT : undefined}
        >
          <SecretInput
            required={!keyStored}
            placeholder={keyStored ? "Stored. Type to replace it." : undefined}
            value={draft.secret}
            onChange={(secret) => edit({ secret })}
          />
        </Field>
      )}
    </>
  );
}

function Model({ draft, edit, offered }: FieldsProps & { offered: string[] }): ReactNode {
  const list = useId();
  const hint = offered.length > 0 ? `It offers ${offered.slice(0, 8).join(", ")}.` : undefined;
  return (
    <>
      <Field optional label="Model" hint={hint ?? "A check lists those that the agent offers."}>
        <Input
          {...VERBATIM}
          list={list}
          placeholder="The agent’s own choice"
          value={draft.model}
          onChange={(model) => edit({ model })}
        />
        <datalist id={list}>
          {offered.map((id) => (
            <option key={id} value={id} />
          ))}
        </datalist>
      </Field>
      <Field
        optional
        label="Context size"
        hint="Tokens that a new session may be told at its start."
      >
        <Input
          type="number"
          min={1}
          value={draft.contextTokens}
          onChange={(contextTokens) => edit({ contextTokens })}
        />
      </Field>
    </>
  );
}
