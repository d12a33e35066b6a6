// Runs a write for a component, and keeps whether it is under way and why it failed.

import { useRef, useState } from "react";
import { asRefused, type Refused } from "./client";

export type Action<Args extends unknown[] = []> = {
  /** Resolves to whether it succeeded. Does nothing while an earlier run is under way. */
  run: (...args: Args) => Promise<boolean>;
  pending: boolean;
  error?: Refused;
  reset: () => void;
};

export function useAction<Args extends unknown[] = []>(
  perform: (...args: Args) => Promise<unknown>,
): Action<Args> {
  const [pending, setPending] = useState(false);
  const [error, setError] = useState<Refused>();
  // State lags a render behind, which a double click is quicker than.
  const running = useRef(false);

  async function run(...args: Args): Promise<boolean> {
    if (running.current) return false;
    running.current = true;
    setPending(true);
    setError(undefined);
    try {
      await perform(...args);
      return true;
    } catch (thrown) {
      setError(asRefused(thrown));
      return false;
    } finally {
      running.current = false;
      setPending(false);
    }
  }

  return { run, pending, error, reset: () => setError(undefined) };
}
