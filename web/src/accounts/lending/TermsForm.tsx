// Sets the terms on which a member's credential serves the room, lending it if it is not yet lent.

import { type ReactNode, useState } from "react";
import { useAction } from "../../api/action";
import { api } from "../../api/client";
import { refresh } from "../../api/query";
import { Person } from "../../base/people/Person";
import { Button } from "../../base/ui/Button";
import { Checklist } from "../../base/ui/Checklist";
import { Field, Form, Input, SecretInput, Select, Switch } from "../../base/ui/Field";
import { MINUTE, nowSeconds } from "../../base/ui/format";
import { MoreOptions } from "../../base/ui/MoreOptions";
import { ErrorNotice } from "../../base/ui/Notice";
import type { NewCredential, NewTerms, Provider, Terms } from "../../protocol/generated";
import { edits, useRoomClient, useRoomInfo } from "../../room/context/RoomContext";
import { AllowanceFields } from "../provider/AllowanceFields";
import { BudgetInput } from "../provider/BudgetFields";
import { keyLabel, recipientOf } from "../provider/presets";
import styles from "./lending.module.css";

const ASKERS = [
  ["everyone", "Every editor"],
  ["chosen", "Only me and those I choose"],
] as const;

type TermsFormProps = {
  /** The member is the owner already. */
  isLent?: boolean;
  /** For a new loan, those of the member's last one here. */
  terms: Terms;
  /** The provider for which the member has yet to store a key. */
  lacking?: Provider;
  /** They have one for it, which has expired. */
  replaces?: boolean;
  onDone: () => void;
};

export function TermsForm({ isLent, terms, lacking, replaces, onDone }: TermsFormProps): ReactNode {
  const { me } = useRoomClient();
  const { id, members } = useRoomInfo();
  const [secret, setSecret] = useState("");
  const [until, setUntil] = useState(terms.until === undefined ? "" : localTime(terms.until));
  const [budget, setBudget] = useState(terms.tokensPerDay);
  const [spenders, setSpenders] = useState(terms.spenders);
  const [allowance, setAllowance] = useState(terms.allowance);
  const others = members
    .filter(({ handle, role }) => handle !== me && edits(role))
    .map(({ handle }) => handle);

  const save = useAction(async () => {
    const changed: NewTerms = {
      until: until ? Math.floor(new Date(until).getTime() / 1000) : null,
      tokensPerDay: budget ?? null,
      spenders: spenders?.filter((handle) => others.includes(handle)) ?? null,
      allowance: allowance ?? null,
    };
    if (lacking) {
      // They offered it to this room, so no other takes it up unasked.
      const key: NewCredential = { secret: secret.trim(), autoLend: replaces ? undefined : false };
      await api.put("/me/credentials/{provider}", { provider: lacking.name, body: key });
      await refresh("/me/credentials");
    }
    await api.put("/rooms/{id}/owner", { id, body: changed });
    onDone();
  });

  return (
    <Form onSubmit={save.run}>
      {lacking && (
        <Field
          label={keyLabel(lacking)}
          hint={`Stored encrypted, and sent only to ${recipientOf(lacking)}.`}
        >
          <SecretInput autoFocus required value={secret} onChange={setSecret} />
        </Field>
      )}
      {!isLent && <p>It pays for the Planner in this room, on its terms, until you release it.</p>}
      <MoreOptions label="Terms" startsOpen={isLent || Object.keys(terms).length > 0}>
        <Field label="End time" optional>
          <Input
            autoFocus={isLent}
            type="datetime-local"
            min={localTime(nowSeconds())}
            max="9999-12-31T23:59"
            value={until}
            onChange={setUntil}
          />
        </Field>
        <Field
          label="Daily budget"
          optional
          hint="Tokens, in and out together. A day ends at midnight UTC."
        >
          <BudgetInput tokens={budget} onChange={setBudget} />
        </Field>
        <Field label="Who may ask the Planner">
          <Select
            value={spenders ? "chosen" : "everyone"}
            options={ASKERS}
            onChange={(who) => setSpenders(who === "chosen" ? [] : undefined)}
          />
        </Field>
        {spenders && others.length > 0 && (
          <Checklist
            legend="Editors who may ask"
            options={others.map((handle) => ({
              value: handle,
              label: <Person handle={handle} />,
            }))}
            ticked={spenders}
            onChange={setSpenders}
          />
        )}
        <Switch
          label="Let room admins choose the model"
          checked={allowance !== undefined}
          onCheckedChange={(on) => setAllowance(on ? {} : undefined)}
        />
        {allowance && <AllowanceFields allowance={allowance} onChange={setAllowance} />}
      </MoreOptions>
      <ErrorNotice error={save.error} />
      <div className={styles.actions}>
        <Button size="sm" variant="ghost" onClick={onDone}>
          Cancel
        </Button>
        <Button
          size="sm"
          variant="primary"
          type="submit"
          autoFocus={!isLent && !lacking}
          busy={save.pending}
        >
          {isLent ? "Save terms" : "Lend key"}
        </Button>
      </div>
    </Form>
  );
}

/** The reader's wall-clock time, as a `datetime-local` field takes it. */
function localTime(seconds: number): string {
  const offset = new Date(seconds * 1000).getTimezoneOffset() * MINUTE;
  const shifted: string | null = new Date((seconds - offset) * 1000).toJSON();
  return shifted?.slice(0, "2000-01-01T00:00".length) ?? "";
}
