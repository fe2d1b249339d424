import { NONE, type Model, type Operation, type OperationId } from '../../model/model';
import type { Value, ValueId } from '../../model/model';
import { AFTER, BEFORE, both, pairBy, zip, type Both, type SideIndex } from './both';
import type { Side } from './side';

/** Elements of one kind that stand for each other in the two models, by their ids. */
export class Pairs {
  readonly all: Both<number>[] = [];
  private readonly partners: Both<Int32Array>;

  constructor(counts: Both<number>) {
    this.partners = both((side) => new Int32Array(counts[side]).fill(NONE));
  }

  add(pair: Both<number>): void {
    this.all.push(pair);
    this.partners[BEFORE][pair[BEFORE]] = pair[AFTER];
    this.partners[AFTER][pair[AFTER]] = pair[BEFORE];
  }

  has(side: SideIndex, id: number): boolean {
    return this.partners[side][id] >= 0;
  }

  areFree([before, after]: Both<number>): boolean {
    return !this.has(BEFORE, before) && !this.has(AFTER, after);
  }

  /** An element's partner on the other side, or `NONE`. */
  partnerOf(side: SideIndex, id: number): number {
    return this.partners[side][id] ?? NONE;
  }

  /** A key that both elements of a pair share; `NONE` for an unpaired one. */
  keyOf(side: SideIndex, id: number): number {
    return side === AFTER && this.has(side, id) ? id : this.partnerOf(side, id);
  }
}

/** Which parts of two models are the same parts. */
export class Pairing {
  readonly operations: Pairs;
  readonly graphs: Pairs;
  /** The inputs of paired graphs. */
  readonly inputs: Pairs;
  readonly outputs: Both<Value>[] = [];
  /** By the later of a pair: the unpaired operations whose work is fused into its other side. */
  readonly fusions = new Map<OperationId, Both<readonly Operation[]>>();

  constructor(readonly sides: Both<Side>) {
    const count = (key: 'operations' | 'graphs' | 'values'): Both<number> =>
      both((side) => this.model(side)[key].length);
    this.operations = new Pairs(count('operations'));
    this.graphs = new Pairs(count('graphs'));
    this.inputs = new Pairs(count('values'));
  }

  model(side: SideIndex): Model {
    return this.sides[side].model;
  }

  operationsAt(pair: Both<number>): Both<Operation> {
    return both((side) => this.model(side).operations[pair[side]]);
  }

  /** The pairs of operations, in the order of the later model. */
  *inOrder(): Generator<Both<Operation>> {
    const earlier = this.model(BEFORE).operations;
    for (const operation of this.model(AFTER).operations) {
      const partner = this.operations.partnerOf(AFTER, operation.id);
      if (partner !== NONE) yield [earlier[partner], operation];
    }
  }

  /** The operations that have no partner and are not looked through. */
  unpaired(side: SideIndex): Operation[] {
    const { model, hidden } = this.sides[side];
    return model.operations.filter(({ id }) => !this.operations.has(side, id) && !hidden.has(id));
  }

  /** The value of the later model that an input or a result of the earlier one became. */
  successorOf({ id, producer }: Value): ValueId {
    if (producer === NONE) return this.inputs.partnerOf(BEFORE, id);
    const port = this.model(BEFORE).operations[producer].outputs.indexOf(id);
    const partner = this.operations.partnerOf(BEFORE, producer);
    return this.model(AFTER).operations[partner]?.outputs[port] ?? NONE;
  }

  /** The values behind a pair of outputs, once the hidden operations are looked through. */
  sourcesOf(ends: Both<Value>): Both<Value> {
    return both((side) => this.sides[side].valueAt(ends[side].id) ?? ends[side]);
  }

  /** Callers pass the arguments of inner graphs by position, and those of a model by name. */
  addGraphs(pair: Both<number>): { inputs: Both<Value>[]; outputs: Both<Value>[] } {
    const pairEnds = (key: 'inputs' | 'outputs'): Both<Value>[] => {
      const ends = both((side) => {
        const { graphs, values } = this.model(side);
        return graphs[pair[side]][key].flatMap((id) => values[id] ?? []);
      });
      const isInner = both((side) => pair[side] !== this.model(side).mainGraph).every(Boolean);
      if (isInner && ends[BEFORE].length === ends[AFTER].length) return zip(ends);
      const { pairs, rest } = pairBy(ends, ({ name }) => name);
      const areRenamed = rest[BEFORE].length === rest[AFTER].length;
      return [...pairs, ...(areRenamed ? zip(rest) : key === 'inputs' ? this.byReaders(rest) : [])];
    };
    const [inputs, outputs] = [pairEnds('inputs'), pairEnds('outputs')];
    this.graphs.add(pair);
    for (const [before, after] of inputs) this.inputs.add([before.id, after.id]);
    for (const ends of outputs) this.outputs.push(ends);
    return { inputs, outputs };
  }

  /** Where inputs have gone and others were renamed, one is known by a reader that has kept its name. */
  private byReaders(inputs: Both<readonly Value[]>): Both<Value>[] {
    const usesOf = (side: SideIndex, { id, users }: Value): string[] =>
      users.flatMap((user) => {
        const { name, inputs: read } = this.model(side).operations[user];
        return name ? `${read.indexOf(id)} ${name}` : [];
      });
    const earlier = new Map(
      inputs[BEFORE].flatMap((input) => usesOf(BEFORE, input).map((use) => [use, input] as const)),
    );
    const partners = new Map<Value, Value>();
    for (const input of inputs[AFTER]) {
      const partner = usesOf(AFTER, input)
        .flatMap((use) => earlier.get(use) ?? [])
        .at(0);
      if (partner && !partners.has(partner)) partners.set(partner, input);
    }
    return [...partners];
  }
}
