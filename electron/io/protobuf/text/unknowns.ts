import { counted, formatCount } from '../../../contract/wording';
import type { ByteSource } from '../../byte-source';
import { positionsIn } from '../../text-cursor';

const MAX_KINDS = 20;
const MAX_NAME_LENGTH = 80;

/** The fields and values that a text's schema lacks: each kind once, with its first place. */
export class Unknowns {
  private readonly kinds = new Map<string, { offset: number; count: number }>();
  private others = 0;

  add(noun: 'field' | 'value', name: string, owner: string, offset: number): void {
    const shown = name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH)}…` : name;
    const kind = `${noun} “${shown}” of ${owner}`;
    const known = this.kinds.get(kind);
    if (known) known.count++;
    else if (this.kinds.size < MAX_KINDS) this.kinds.set(kind, { offset, count: 1 });
    else this.others++;
  }

  warnings(text: ByteSource): string[] {
    const kinds = [...this.kinds];
    const offsets = kinds.map(([, { offset }]) => offset);
    const positions = positionsIn(text, offsets);
    const warnings = kinds.map(([kind, { count }], i) => {
      const { line, column } = positions[i];
      const place = `line ${formatCount(line)}, column ${formatCount(column)}`;
      const where = count === 1 ? `at ${place}` : `${formatCount(count)} times, first at ${place}`;
      return `The unknown ${kind} was skipped ${where}.`;
    });
    if (this.others > 0) warnings.push(`Also skipped: ${counted(this.others, 'unknown field')}.`);
    return warnings;
  }
}
