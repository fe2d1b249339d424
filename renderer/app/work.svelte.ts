import { messageOf } from '$contract/wording';
import { StaleError, type Pending } from './bridge';

export type WorkState<Result> =
  /** The phase is `stopped` where it was the user who cancelled. */
  | { readonly phase: 'idle' | 'stopped' }
  | { readonly phase: 'running'; readonly fraction: number }
  | { readonly phase: 'done'; readonly result: Result }
  | { readonly phase: 'failed'; readonly reason: string };

/** One request at a time, and how it stands. Asking again cancels the one before. */
export class Work<Result> {
  state = $state.raw<WorkState<Result>>({ phase: 'idle' });

  private current: Pending<Result> | undefined;

  get result(): Result | undefined {
    return this.state.phase === 'done' ? this.state.result : undefined;
  }

  /** Gives the result, or nothing if the request failed or was cancelled. */
  async follow(pending: Pending<Result>): Promise<Result | undefined> {
    this.cancel();
    this.current = pending;
    const report = (state: WorkState<Result>): void => {
      if (this.current === pending) this.state = state;
    };
    report({ phase: 'running', fraction: 0 });
    pending.onProgress = (fraction) => report({ phase: 'running', fraction });
    try {
      const result = await pending;
      report({ phase: 'done', result });
      return this.current === pending ? result : undefined;
    } catch (error) {
      const isStale = error instanceof StaleError;
      report(isStale ? { phase: 'idle' } : { phase: 'failed', reason: messageOf(error) });
      return undefined;
    }
  }

  cancel(): void {
    this.current?.cancel();
    this.current = undefined;
    this.state = { phase: 'idle' };
  }

  stop(): void {
    this.cancel();
    this.state = { phase: 'stopped' };
  }
}
