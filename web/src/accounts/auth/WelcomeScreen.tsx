// Where a first sign-in through an outside service leads: the newcomer confirms a handle.

import { type ReactNode, useState } from "react";
import { useAction } from "../../api/action";
import { basePath } from "../../api/address";
import { api } from "../../api/client";
import { useOnce } from "../../api/query";
import { Button } from "../../base/ui/Button";
import { Field, Form, Input, VERBATIM } from "../../base/ui/Field";
import { ErrorNotice } from "../../base/ui/Notice";
import type { Newcomer } from "../../protocol/generated";
import { HANDLE_HINT } from "./AccountForm";
import { Entrance } from "./Entrance";
import { NameField } from "./NameField";
import { LookingUp, SignInFailed } from "./outcomes";

export default function WelcomeScreen(): ReactNode {
  const query = useOnce(["newcomer"], () => api.get("/newcomer"));
  const { data, error } = query;
  if (data) return <Confirmation suggested={data} />;
  if (error?.code === "not_found") return <SignInFailed reason={error.message} />;
  return <LookingUp title="Signing you in" query={query} />;
}

function Confirmation({ suggested }: { suggested: Newcomer }): ReactNode {
  const [handle, setHandle] = useState(suggested.handle);
  const [displayName, setDisplayName] = useState(suggested.displayName ?? "");
  const confirm = useAction(async () => {
    const { next } = await api.post("/newcomer", { body: { handle, displayName } });
    location.replace(basePath() + next);
  });
  if (confirm.error?.code === "not_found") return <SignInFailed reason={confirm.error.message} />;
  return (
    <Entrance
      title="Welcome to Planroom"
      lead="Check how others will see you."
      footer="Have an account here already? Sign in to that, and link this service in its settings."
    >
      <Form onSubmit={confirm.run}>
        <Field label="Handle" hint={HANDLE_HINT}>
          <Input {...VERBATIM} required autoFocus value={handle} onChange={setHandle} />
        </Field>
        <NameField value={displayName} onChange={setDisplayName} />
        <ErrorNotice error={confirm.error} />
        <Button type="submit" variant="primary" size="lg" busy={confirm.pending}>
          Create account
        </Button>
      </Form>
    </Entrance>
  );
}
