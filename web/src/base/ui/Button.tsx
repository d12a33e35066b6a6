// Buttons: with a label, or with only an icon and a tooltip.

import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import type { Action } from "../../api/action";
import styles from "./Button.module.css";
import { classes } from "./classes";
import { Spinner } from "./Spinner";
import { Tooltip } from "./Tooltip";

type Look = {
  variant?: "primary" | "secondary" | "ghost" | "danger";
  size?: "sm" | "md" | "lg";
};

export type ButtonProps = ComponentProps<"button"> &
  Look & {
    icon?: LucideIcon;
    busy?: boolean;
    /** In place of `onClick` and `busy`: a click runs it, and the button is busy until it ends. */
    action?: Action;
  };

/** Dresses a link as a button. */
export function buttonClass({ variant = "secondary", size = "md" }: Look = {}): string {
  return classes(styles.button, styles[variant], styles[size]);
}

export function Button({ action, ...given }: ButtonProps): ReactNode {
  const props = action ? { ...given, busy: action.pending, onClick: () => action.run() } : given;
  const { variant, size, icon: Icon, busy, className, children, onClick, ...rest } = props;
  return (
    <button
      type="button"
      className={classes(buttonClass({ variant, size }), className)}
      // Not `disabled`, which would drop the keyboard's focus.
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <Spinner size={14} /> : Icon && <Icon size={size === "sm" ? 14 : 16} />}
      {children}
    </button>
  );
}

type IconButtonProps = Omit<ButtonProps, "children"> & { icon: LucideIcon; label: string };

export function IconButton({ label, className, ...rest }: IconButtonProps): ReactNode {
  return (
    <Tooltip label={label}>
      <Button
        variant="ghost"
        aria-label={label}
        className={classes(styles.square, className)}
        {...rest}
      />
    </Tooltip>
  );
}
