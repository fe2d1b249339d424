import type { RowSource } from '../controls/rows';

const PAUSE_MS = 700;
const ROWS_AT_A_TIME = 500;

/** Finds the next row that begins with the letters typed in quick succession. */
export class TypeAhead {
  private typed = '';
  private latestKeyTime = -Infinity;

  async find(
    { key, timeStamp }: Pick<KeyboardEvent, 'key' | 'timeStamp'>,
    source: RowSource<{ label: string; name?: string; module?: string }>,
    active: number,
  ): Promise<number | undefined> {
    const continues = timeStamp - this.latestKeyTime < PAUSE_MS;
    const typed = (this.typed = (continues ? this.typed : '') + key.toLowerCase());
    this.latestKeyTime = timeStamp;

    const first = Math.max(continues ? active : active + 1, 0);
    for (const [from, end] of [
      [first, Infinity],
      [0, first],
    ]) {
      for (let start = from; start < end && typed === this.typed; start += ROWS_AT_A_TIME) {
        const { rows } = await source({ start, count: ROWS_AT_A_TIME });
        const offset = rows.findIndex(({ label, name, module }) =>
          [label, name, module].some((text) => text?.toLowerCase().startsWith(typed)),
        );
        if (offset >= 0) return start + offset;
        if (rows.length < ROWS_AT_A_TIME) break;
      }
    }
    return undefined;
  }
}
