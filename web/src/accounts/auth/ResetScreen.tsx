// Where a password link leads: its holder chooses a new password, and is signed in.

import type { ReactNode } from "react";
import { basePath } from "../../api/address";
import { api } from "../../api/client";
import { useOnce } from "../../api/query";
import { useFragment } from "../../base/browser/fragment";
import type { SignIn } from "../../protocol/generated";
import { AccountForm } from "./AccountForm";
import { Entrance } from "./Entrance";
import { DeadLink, LookingUp } from "./outcomes";

const DEAD = "This link doesn’t work";

export default function ResetScreen(): ReactNode {
  const token = useFragment();
  if (token) return <Reset key={token} token={token} />;
  return <DeadLink title={DEAD} reason="It is cut short: the part after # is missing." />;
}

function Reset({ token }: { token: string }): ReactNode {
  const read = () => api.post("/password-links/preview", { body: { token } });
  const query = useOnce(["password-link", token], read);
  const { data: link, error } = query;

  async function save({ password }: SignIn): Promise<void> {
    await api.post("/password-links/redeem", { body: { token, password } });
    // A new page, since this one may hold another account.
    location.replace(`${basePath()}/`);
  }

  if (error?.code === "not_found") return <DeadLink title={DEAD} reason={error.message} />;
  if (!link) return <LookingUp title="Opening your link" query={query} />;
  return (
    <Entrance title="Choose a new password" lead="It signs you out everywhere else.">
      <AccountForm isNew handle={link.handle} submitLabel="Save and sign in" onSubmit={save} />
    </Entrance>
  );
}
