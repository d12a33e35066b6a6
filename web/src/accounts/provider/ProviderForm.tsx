// Connects a model endpoint, or changes one. Set-up and the settings share it.

import { type ReactNode, useState } from "react";
import { useAction } from "../../api/action";
import { api, asRefused } from "../../api/client";
import { refresh } from "../../api/query";
import { Button } from "../../base/ui/Button";
import { useConfirmation } from "../../base/ui/ConfirmDialog";
import { Field, Form, Input, SecretInput, Select, Switch, VERBATIM } from "../../base/ui/Field";
import { formatList } from "../../base/ui/format";
import { MoreOptions } from "../../base/ui/MoreOptions";
import { ErrorNotice, Notice } from "../../base/ui/Notice";
import { Segmented } from "../../base/ui/Tabs";
import type { Provider } from "../../protocol/generated";
import { BudgetFields } from "./BudgetFields";
import { ConnectionTest } from "./ConnectionTest";
import { checkOf, type Draft, draftOf, movesHost, nameOf, newDraft, settingsOf } from "./draft";
import { ExtraFields } from "./ExtraFields";
import { ContextField, ModelFields } from "./ModelFields";
import { OTHER, PRESETS } from "./presets";
import { NameField, TermsFields } from "./SharedFields";

const PROTOCOLS = [
  ["openai", "OpenAI chat completions"],
  ["responses", "OpenAI Responses"],
  ["anthropic", "Anthropic Messages"],
] as const;

export type ProviderFormProps = {
  /** Unset for a new one. */
  stored?: Provider;
  others: Provider[];
  submitLabel: string;
  onSaved: () => void;
};

export function ProviderForm({
  stored,
  others,
  submitLabel,
  onSaved,
}: ProviderFormProps): ReactNode {
  const [draft, setDraft] = useState(() =>
    stored ? draftOf(stored) : newDraft(PRESETS[0], others),
  );
  const edit = (change: Partial<Draft>, onlyAt?: string): void =>
    setDraft((now) => (onlyAt && onlyAt !== now.baseUrl ? now : { ...now, ...change }));
  const check = checkOf(draft, stored);
  const sameHost = movesHost(draft, stored) ? undefined : stored;
  const keyStored = sameHost?.hasSharedKey;

  const [question, ask] = useConfirmation();
  const [tested, setTested] = useState<{ settings: string; failure?: string }>();

  async function store(deleteKeys?: boolean): Promise<void> {
    const name = nameOf(draft.name, others);
    await api.put("/providers/{name}", {
      name,
      body: { ...settingsOf(draft, stored), deleteKeys },
    });
    if (check.secret && !draft.shared) {
      await api.put("/me/credentials/{provider}", {
        provider: name,
        body: { secret: check.secret },
      });
    }
    await refresh("/providers");
    onSaved();
  }

  /** Why the endpoint may not work. Without a test, a new key is tried on the list, which is free. */
  async function doubt(): Promise<string | undefined> {
    if (tested?.settings === JSON.stringify(check)) return tested.failure;
    if (!check.secret) return undefined;
    return api.post("/endpoint/models", { body: check }).then(
      () => undefined,
      (thrown) => asRefused(thrown).message,
    );
  }

  const save = useAction(async () => {
    if (stored && !sameHost) {
      return ask({
        title: `Move ${stored.name}, and delete its keys?`,
        description: describeMove(stored),
        confirmLabel: "Move and delete keys",
        danger: true,
        onConfirm: () => store(true),
      });
    }
    const failure = await doubt();
    if (failure === undefined) return store();
    ask({
      title: "The endpoint didn’t accept these settings",
      description: failure,
      confirmLabel: "Save anyway",
      onConfirm: () => store(),
    });
  });

  function choosePreset(name: string): void {
    const preset = PRESETS.find((preset) => preset.name === name);
    if (preset) setDraft(newDraft(preset, others));
  }

  const knownAddress = !stored && draft.preset.needsKey;
  const address = (
    <Field label="Base URL" hint={!draft.preset.needsKey && draft.preset.hint}>
      <Input
        {...VERBATIM}
        required
        inputMode="url"
        placeholder="https://models.example.com/v1"
        value={draft.baseUrl}
        onChange={(baseUrl) => edit({ baseUrl })}
      />
    </Field>
  );
  return (
    <Form onSubmit={save.run}>
      {!stored && (
        <Segmented
          label="Service"
          value={draft.preset.name}
          options={PRESETS.map(({ name, label }) => ({ value: name, label }))}
          onChange={choosePreset}
        />
      )}
      {!stored && others.length > 0 && <NameField name={draft.name} edit={edit} />}
      {!knownAddress && address}
      {(draft.preset === OTHER || stored) && (
        <Field label="Protocol">
          <Select value={draft.kind} options={PROTOCOLS} onChange={(kind) => edit({ kind })} />
        </Field>
      )}
      {stored && !sameHost && <Notice tone="warning">{describeMove(stored)}</Notice>}
      <Field
        label="API key"
        optional={!draft.preset.needsKey}
        hint={
          draft.preset.needsKey && `${draft.preset.hint} Leave it empty if members bring their own.`
        }
      >
        <SecretInput
          placeholder={keyStored ? "Stored. Type to replace it." : undefined}
          value={draft.secret}
          onChange={(secret) => edit({ secret })}
        />
      </Field>
      {(check.secret || keyStored) && (
        <Switch
          label="Share this key with every room"
          hint={sharingHint(draft.shared, check.secret !== undefined)}
          checked={draft.shared}
          onCheckedChange={(shared) => edit({ shared })}
        />
      )}
      <ModelFields key={draft.preset.name} draft={draft} check={check} edit={edit} />
      <ContextField draft={draft} edit={edit} stored={stored} />
      {(check.secret || keyStored) && draft.shared && (
        <BudgetFields budget={draft.budget} onChange={(budget) => edit({ budget })} />
      )}
      <MoreOptions startsOpen={others.length > 0 || stored !== undefined}>
        {knownAddress && address}
        <ExtraFields
          noun="Header"
          example="api-key"
          hint="Sent with every request, and kept secret. {key} in a value stands for the API key."
          extras={draft.headers}
          stored={sameHost?.headerNames}
          onChange={(headers) => edit({ headers })}
        />
        <ExtraFields
          noun="Query parameter"
          example="api-version"
          hint="Added to the address of every request, and kept secret."
          extras={draft.query}
          stored={sameHost?.queryNames}
          onChange={(query) => edit({ query })}
        />
        <TermsFields
          draft={draft}
          edit={edit}
          offersLimit={Boolean(stored || (check.secret && draft.shared))}
          offersDefault={others.length > 0 && !stored?.default}
        />
      </MoreOptions>
      <ErrorNotice error={save.error} />
      <ConnectionTest
        check={check}
        onTested={(settings, failure) => setTested({ settings, failure })}
      >
        <Button type="submit" variant="primary" busy={save.pending}>
          {submitLabel}
        </Button>
      </ConnectionTest>
      {question}
    </Form>
  );
}

function describeMove({ hasSharedKey, headerNames, queryNames }: Provider): string {
  const lost = formatList(
    [
      "every member’s key for it",
      hasSharedKey && "the stored shared key",
      headerNames && "its stored headers",
      queryNames && "its stored query parameters",
    ].filter((it) => typeof it === "string"),
  );
  return `A key is sent only to the scheme, host and port that it was given for. So this change deletes ${lost}.`;
}

function sharingHint(shared: boolean, typed: boolean): string {
  if (shared) return "Any room where no member has lent a key runs on this one.";
  return typed
    ? "It is stored as your own key. Rooms where you ask the Planner first run on it."
    : "The stored key is removed when you save.";
}
