import type { ApiResponse } from '../contract/shell-api';
import { messageOf } from '../contract/wording';

/** The saves of one window that are under way, each from the moment that its dialog opens. */
export class Saves {
  private readonly running = new Set<Promise<ApiResponse>>();

  get isBusy(): boolean {
    return this.running.size > 0;
  }

  async track(save: Promise<ApiResponse>): Promise<ApiResponse> {
    this.running.add(save);
    try {
      return await save;
    } finally {
      this.running.delete(save);
    }
  }

  /** Waits until there are none, also for those that begin meanwhile. Gives the last one's error. */
  async settled(): Promise<string | undefined> {
    let error: string | undefined;
    while (this.isBusy) {
      for (const result of await Promise.allSettled(this.running)) {
        if (result.status === 'rejected') error = messageOf(result.reason);
        else if (result.value.kind === 'error') error = result.value.message;
      }
    }
    return error;
  }
}
