// The field for a display name.

import type { ReactNode } from "react";
import { Field, Input } from "../../base/ui/Field";

type NameFieldProps = { value: string; onChange: (name: string) => void };

export function NameField(props: NameFieldProps): ReactNode {
  return (
    <Field label="Display name" optional hint="It is shown beside the handle.">
      <Input dir="auto" autoComplete="name" {...props} />
    </Field>
  );
}
