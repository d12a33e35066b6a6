// Asks before something that is hard to take back, runs it, and shows why it failed.

import { type ReactNode, useState } from "react";
import { useAction } from "../../api/action";
import { Button } from "./Button";
import { Actions, Dialog } from "./Dialog";
import { ErrorNotice } from "./Notice";

type Confirmation = {
  title: string;
  description: ReactNode;
  confirmLabel: string;
  danger?: boolean;
  /** The dialog closes once this resolves. */
  onConfirm: () => Promise<unknown>;
};

/** The dialog to render, and how to open it with a question. */
export function useConfirmation(): [ReactNode, (confirmation: Confirmation) => void] {
  const [asked, ask] = useState<Confirmation>();
  return [asked && <ConfirmDialog {...asked} onClose={() => ask(undefined)} />, ask];
}

function ConfirmDialog(props: Confirmation & { onClose: () => void }): ReactNode {
  const { title, description, confirmLabel, danger, onConfirm, onClose } = props;
  const confirm = useAction(() => onConfirm().then(onClose));
  return (
    <Dialog open onOpenChange={onClose} title={title} description={description}>
      <ErrorNotice error={confirm.error} />
      <Actions>
        <Button variant="ghost" onClick={onClose}>
          Cancel
        </Button>
        <Button variant={danger ? "danger" : "primary"} action={confirm}>
          {confirmLabel}
        </Button>
      </Actions>
    </Dialog>
  );
}
