import { mix, mixText, hashAttributes, isConstantOperand, mixElements } from '../../model/hash';
import { cached } from '../../model/memoize';
import { NONE, type GraphId, type Operation, type OperationId } from '../../model/model';
import type { Tensor } from '../../model/tensor/tensor';
import { hasData, type ValueWithData } from '../weights/stored';
import { commutes } from './families';
import type { Side } from './side';

/**
 * How closely two operations are alike:
 * - `operator`: they do the same kind of thing.
 * - `size`: also with a largest weight of as many elements, be it quantized or transposed.
 * - `weights`: or with weights that begin with the same values, whatever their attributes are.
 * - `form`: also with the same attributes and settings, and weights of the same shapes.
 * - `content`: and those weights begin with the same values.
 */
export type Likeness = 'operator' | 'size' | 'weights' | 'form' | 'content';

/** How many steps up and down an operation's surroundings reach. */
const REACH = 3;
const ANY_CALL = 1;

/** Hashes that are equal for like operations, whatever they are named. */
export class OperationHashes {
  readonly own: Readonly<Record<Likeness, Int32Array>>;
  /** For each operation that has weights. */
  readonly largestWeights = new Map<OperationId, ValueWithData>();

  private readonly sampleOf = cached((tensor: Tensor) => mixElements(0, tensor));

  constructor(private readonly side: Side) {
    const { operations } = side.model;
    const blank = (): Int32Array => new Int32Array(operations.length);
    this.own = {
      operator: blank(),
      size: blank(),
      weights: blank(),
      form: blank(),
      content: blank(),
    };
    for (const operation of operations) this.label(operation);
  }

  /** Each operation's hash, mixed with those of the operations before and after it. */
  readonly withNeighbours = cached((likeness: Likeness): Int32Array => {
    const own = this.own[likeness];
    const { from, to } = this.side.edges;
    const below = spread(own, to, from);
    return spread(own, from, to).map((above, id) => mix(above, below[id]));
  });

  private label(operation: Operation): void {
    const { id, inputs, inputNames, outputs } = operation;
    const { side } = this;
    const { model, meanings, hashFamily } = side;
    const operator = operation.callee === NONE ? hashFamily(operation.operator.name) : ANY_CALL;
    const result = model.values[outputs[0]];
    const isStored = result?.tensor !== undefined;
    let form = mix(operator, isStored ? 0 : this.hashOfSettings(operation));
    let content = mix(form, this.hashOfGraphs(operation.subgraphs));
    let weights = operator;
    let largest: ValueWithData | undefined;

    (isStored ? [result.id] : inputs).forEach((input, position) => {
      const value = side.valueAt(input);
      if (!value || !hasData(value)) return;
      const port = inputNames && !isStored ? mixText(0, inputNames[position]) : position;
      const shaped = value.tensor.shape.reduce(mix, commutes(meanings[id]) ? 0 : port);
      const filled = mix(shaped, this.sampleOf(value.tensor));
      const isWeight = !isConstantOperand(value);
      // Sums, since named arguments come in any order.
      form = (form + (isWeight ? mix(shaped, 0) : filled)) | 0;
      content = (content + filled) | 0;
      if (!isWeight || isStored) return;
      if (!largest || side.sizeOf(value) > side.sizeOf(largest)) largest = value;
      weights = (weights + this.sampleOf(value.tensor)) | 0;
    });
    this.own.operator[id] = operator;
    this.own.size[id] = mix(operator, largest ? side.sizeOf(largest) : 1);
    if (largest) this.largestWeights.set(id, largest);
    this.own.weights[id] = weights;
    this.own.form[id] = form;
    this.own.content[id] = content;
  }

  /** A function goes by what it does, since exporters number its name too. */
  private hashOfSettings({ attributes, callee, operator }: Operation): number {
    if (callee !== NONE) return this.hashOfGraphs([callee]);
    if (attributes.length === 0) return hashAttributes({ attributes: operator.defaults });
    const unset = operator.defaults.filter(({ name }) => !attributes.some((a) => a.name === name));
    return (hashAttributes({ attributes }) + hashAttributes({ attributes: unset })) | 0;
  }

  /** Hashes graphs by the operators in them, in any order. */
  private hashOfGraphs(ids: readonly GraphId[]): number {
    if (ids.length === 0) return 0;
    const { graphs, operations } = this.side.model;
    const add = (sum: number, id: number): number =>
      (sum + mixText(0, operations[id].operator.name)) | 0;
    return ids.reduce((hash, id) => mix(hash, graphs[id].operations.reduce(add, 0)), 0);
  }
}

/** Stirs into each label those that lie up to `REACH` edges before it. */
function spread(hashes: Int32Array, from: Int32Array, to: Int32Array): Int32Array {
  let known = hashes;
  for (let step = 0; step < REACH; step++) {
    const next = hashes.slice();
    for (let edge = 0; edge < from.length; edge++) next[to[edge]] += mix(1, known[from[edge]]);
    known = next;
  }
  return known;
}
