// Layers are joined by the names of blobs, which are written again in place and in each phase.
import type { ModelBuilder } from '../../model/builder';
import type { Graph, ValueOrigin } from '../../model/model';
import type { MutableValue } from '../../model/rows';
import { warnOfUndefined } from '../warnings';
import { PHASE_OPERATOR } from './operators';
import { ALWAYS, describePresence, type Presence } from './phases';

/** A value of a blob, and when it is the latest. */
interface Write extends Presence {
  readonly value: MutableValue;
}

export class Blobs {
  private readonly writes = new Map<string, Write[]>();

  constructor(
    private readonly builder: ModelBuilder,
    private readonly graph: Graph,
  ) {}

  read(name: string, reader: Presence): MutableValue {
    const all = this.writes.get(name) ?? [];
    if (all.length === 0) {
      const value = this.write(name, ALWAYS, 'undefined');
      warnOfUndefined(this.builder, value);
      return value;
    }
    const seen = all.filter(({ phases }) => phases & reader.phases);
    const last = seen.at(-1) ?? all[all.length - 1];
    const isSure = last.condition === reader.condition && !(reader.phases & ~last.phases);
    return seen.length < 2 || isSure ? last.value : this.join(name, seen, reader);
  }

  write(name: string, writer: Presence, origin: ValueOrigin): MutableValue {
    const value = this.builder.addValue(this.graph, name, origin);
    const remaining = (this.writes.get(name) ?? []).flatMap((earlier) => {
      const isOverwritten = writer.condition === '' || writer.condition === earlier.condition;
      const phases = isOverwritten ? earlier.phases & ~writer.phases : earlier.phases;
      return phases === 0 ? [] : { ...earlier, phases };
    });
    this.writes.set(name, [...remaining, { ...writer, value }]);
    return value;
  }

  /** The results that are left at the end and that no layer has read, in the order of writing. */
  unread(): MutableValue[] {
    return [...this.writes.values()]
      .flatMap((writes) => writes.map(({ value }) => value))
      .filter(({ origin, users }) => origin === 'result' && users.length === 0)
      .sort((a, b) => a.id - b.id);
  }

  /** Which write a layer gets depends on the phase, so they meet in an operation of their own. */
  private join(name: string, writes: readonly Write[], reader: Presence): MutableValue {
    const value = this.write(name, reader, 'result');
    this.builder.addOperation(this.graph, {
      name,
      operator: PHASE_OPERATOR,
      inputs: writes.map((write) => write.value.id),
      inputNames: writes.map(describePresence),
      outputs: [value.id],
    });
    return value;
  }
}
