const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface HeldSignals {
  /** Aborts when one of the signals comes. */
  readonly signal: AbortSignal;
  /** Ends the process by the signal that came, if one did. */
  release(): void;
}

/**
 * Keeps Ctrl+C and its like from ending the process, so that a draft can be removed first. Hold
 * them only for work that is short or yields: a handler cannot run during synchronous code.
 */
export function holdSignals(): HeldSignals {
  const controller = new AbortController();
  let received: NodeJS.Signals | undefined;
  const receive = (name: NodeJS.Signals): void => {
    received ??= name;
    controller.abort(new Error(`interrupted by ${name}`));
  };
  const restore = (): void => {
    for (const name of SIGNALS) process.off(name, receive);
    if (received) process.kill(process.pid, received);
  };
  for (const name of SIGNALS) process.on(name, receive);
  // A signal that is pending arrives within one whole turn of the event loop.
  return { signal: controller.signal, release: () => void setImmediate(setImmediate, restore) };
}
