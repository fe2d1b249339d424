// An exporter computes `x[:, n - 1]` or `sum / n` ahead of time, and stores the number. Such a model
// runs at any size and gives the wrong result, so inference finds nothing. These rules look for a
// constant that matches the old size of the very axis that it is applied to.
import { ELEMENT_TYPES } from '../../model/element-type';
import type { Model, OperationId, ValueId } from '../../model/model';
import { product } from '../../model/sizes/arithmetic';
import { isStatable, loneAtom, type Size } from '../../model/sizes/expression';
import { unlessUnknown } from '../../semantics/errors';
import { shapeOf, type Fact, type Shape } from '../../semantics/facts';
import { Node } from '../../semantics/node';
import { REDUCTIONS, RESHAPES, each, type SharedOperator } from '../../semantics/operators';
import type { Probes } from './probes';

/** An operation by its roles, with the shapes of its first input and its first result. */
interface Step {
  readonly node: Node;
  readonly from: Shape;
  readonly to: Shape | undefined;
}

/** Says how an operation depends on an old size, if it does. */
type Rule = (step: Step) => string | false | undefined;

/** After these, a reduction's result still stands for as many elements. */
const KEEPS_COUNT = new Set<string>([...RESHAPES, 'cast', 'identity', 'transpose', 'expand']);
/** What a recurrent layer reads besides these holds one entry for each sample. */
const RECURRENT_ROLES = ['x', 'weights', 'biases', 'weightsScale', 'weightsZeroPoint'];
/** A constant may be stored as float16. */
const TOLERANCE = 1e-3;

/** A loop has no axis of its own, so its limit is held against those of the inputs. */
export function hasFoldedTripCount(model: Model, id: OperationId, probes: Probes): boolean {
  const operation = model.operations[id];
  const node = operation.subgraphs.length > 0 ? Node.of(model, operation).shared : undefined;
  if (node?.meaning?.operator !== 'loop' || !node.stored('limit')) return false;
  return probes.wasSize(node.scalar('limit'));
}

export class FoldedSizes {
  /** For a reduction over an axis that changes: how many elements went into each result. */
  private readonly counts = new Map<ValueId, number>();
  /** The integers that are computed from the positions in a batch. */
  private readonly sampleIndices = new Set<ValueId>();

  private readonly rules: Partial<Record<SharedOperator, Rule>> = {
    slice: (step) => this.slice(step),
    gather: (step) => this.gather(step),
    ...each(['gatherElements', 'gatherNd', 'scatter'], (step: Step) => this.indexed(step)),
    ...each(['avgPool', 'maxPool', 'lpPool'], (step: Step) => this.pool(step)),
    ...each(['mul', 'div'], (step: Step) => this.scale(step)),
    ...each(['expand', 'tile'], (step: Step) => this.repeat(step)),
    resize: (step) => this.resize(step),
    topK: (step) => this.topK(step),
    squeeze: (step) => this.squeeze(step),
    recurrent: (step) => this.recurrent(step),
  };

  constructor(private readonly probes: Probes) {}

  /** Must see the operations in running order. */
  pinOf(native: Node, result: Fact): string | undefined {
    const node = native.shared;
    if (!node?.meaning) return undefined;
    const step = { node, from: shapeOf(node.factAt(0)) ?? [], to: shapeOf(result) };
    this.note(step, node.meaning.operator, result);
    const rule = this.rules[node.meaning.operator];
    return unlessUnknown(() => rule?.(step)) || undefined;
  }

  private note({ node, from, to }: Step, operator: string, result: Fact): void {
    const { probes, counts, sampleIndices } = this;
    const { inputs, outputs } = node.operation;
    if (to && REDUCTIONS.some((reduction) => reduction === operator)) {
      const [all, left] = [product(from), product(to)];
      const count = probes.before(all) / probes.before(left);
      const countAtTrial = probes.atTrial(all) / probes.atTrial(left);
      if (count > 0 && count !== countAtTrial) counts.set(outputs[0], count);
    }
    const count = KEEPS_COUNT.has(operator) ? counts.get(inputs[0]) : undefined;
    if (count !== undefined) counts.set(outputs[0], count);

    const type = result?.kind === 'tensor' ? result.elementType : undefined;
    if (type && ELEMENT_TYPES[type].family === 'float') return;
    const isNumbering =
      operator === 'nonZero' || (operator === 'range' && probes.batchesIn(to).length > 0);
    if (isNumbering || inputs.some((id) => sampleIndices.has(id))) {
      for (const id of outputs) sampleIndices.add(id);
    }
  }

  private slice({ node, from, to }: Step): ReturnType<Rule> {
    const [starts, ends] = [node.sizes('starts') ?? [], node.sizes('ends') ?? []];
    const axes = node.ints('axes') ?? [...starts.keys()];
    const isFolded = axes.some((axis, i) =>
      [starts[i], ends[i]].some((bound) => this.isFarAlong(bound, from.at(axis))),
    );
    return (isFolded || this.losesBatch(from, to)) && 'has bounds that fit the old size';
  }

  private gather(step: Step): ReturnType<Rule> {
    const { node, from } = step;
    const size = from.at(node.int('axis', 0)) ?? null;
    const indices = node.numbers('indices');
    const isFolded = indices
      ? indices.some((index) => this.isFarAlong(index, size))
      : node.stored('indices') && this.probes.changes(size);
    return isFolded ? 'has indices that fit the old size' : this.samples(step, [size]);
  }

  /** These have indices for each position of the other axes, or with a column for each axis. */
  private indexed(step: Step): ReturnType<Rule> {
    const { node, from } = step;
    const { probes } = this;
    const shape = node.shape('indices') ?? [];
    const lengths = [...shape, ...(node.numbers('indices') ?? []).map((index) => index + 1)];
    const isFolded = (size: Size): boolean =>
      probes.changes(size) &&
      shape.every(isStatable) &&
      probes.within([size]).some((probe) => !probes.within(shape).includes(probe)) &&
      lengths.includes(probes.before(size));
    if (from.some(isFolded)) return 'has indices that fit the old size';

    const { native } = node;
    const depth = shape.at(-1);
    if (native.has('axis')) return this.samples(step, [from.at(native.int('axis')) ?? null]);
    return (
      typeof depth === 'number' && this.samples(step, from.slice(node.int('batchDims', 0), depth))
    );
  }

  /** In `x[arange(1), i]`, the one row number is broadcast, and every sample gets the first's data. */
  private samples({ node, from, to }: Step, indexed: Shape): ReturnType<Rule> {
    const indices = node.value('indices');
    const isNumbered = indices !== undefined && this.sampleIndices.has(indices.id);
    const isFolded = this.probes.batchesIn(indexed).length > 0 && !isNumbered;
    return (isFolded || this.losesBatch(from, to)) && 'reaches only the samples that there were';
  }

  private pool({ from, to = [] }: Step): ReturnType<Rule> {
    const { probes } = this;
    const isGlobal = (size: Size, axis: number): boolean =>
      probes.changes(size) && probes.before(size) > 1 && probes.before(to[axis] ?? null) === 1;
    return from.some(isGlobal) && 'has a window of the old size';
  }

  /** A mean divides by the count, and a variance by one less. */
  private scale({ node }: Step): ReturnType<Rule> {
    const count = node.operation.inputs.map((id) => this.counts.get(id)).find(Boolean);
    if (count === undefined) return undefined;
    const factors = [count, count - 1, count / (count - 1)].flatMap((each) => [each, 1 / each]);
    const isFactor = (value: number): boolean =>
      factors.some((factor) => Math.abs(value / factor - 1) < TOLERANCE);
    const constants = ['a', 'b'].map((role) => node.numbers(role));
    const isFolded = constants.some((values) => values?.length === 1 && isFactor(values[0]));
    return isFolded && 'scales by the old number of elements';
  }

  private repeat({ node, from, to }: Step): ReturnType<Rule> {
    const count = this.counts.get(node.operation.inputs[0]) ?? 1;
    const timesIn = (shape: Shape = []): number => shape.filter((size) => size === count).length;
    return count > 1 && timesIn(to) > timesIn(from) && 'repeats as often as the old size';
  }

  /** Only a model's first step may well bring an input of any size to its own. */
  private resize({ from, to }: Step): ReturnType<Rule> {
    const isFolded = (size: Size, axis: number): boolean => {
      const target = to?.[axis];
      if (typeof target !== 'number' || !this.probes.changes(size)) return false;
      return !loneAtom(size) || target % this.probes.before(size) === 0;
    };
    return from.some(isFolded) && 'gives a result of the old size';
  }

  private topK({ node, from }: Step): ReturnType<Rule> {
    const size = from.at(node.int('axis', -1)) ?? null;
    const isAll = this.probes.changes(size) && node.scalar('k') === this.probes.before(size);
    return isAll && 'sorts as many elements as there were';
  }

  private squeeze({ node, from }: Step): ReturnType<Rule> {
    const wasOne = (size: Size): boolean =>
      this.probes.changes(size) && this.probes.before(size) === 1;
    return !node.has('axes') && from.some(wasOne) && 'removes the axis only while its size is 1';
  }

  private recurrent({ node, from }: Step): ReturnType<Rule> {
    const { probes } = this;
    const layout = node.text('layout', 'TNC');
    const [steps, batch] = ['T', 'N'].map((letter) => from[layout.indexOf(letter)] ?? null);
    const known = RECURRENT_ROLES.flatMap((role) => node.find(role));
    const isFolded = node.operation.inputs.some((_, position) => {
      const shape = known.includes(position) ? undefined : shapeOf(node.factAt(position));
      if (!shape?.every(isStatable)) return false;
      const isLengths = shape.length === 1 && node.native.stored(position) !== undefined;
      const lacksBatch = probes.changes(batch) && probes.within(shape).length === 0;
      return lacksBatch || (isLengths && probes.changes(steps));
    });
    return isFolded && 'has an initial state or lengths of the old size';
  }

  /** A position near its own end of an axis is meant as it is: the class token, the last step. */
  private isFarAlong(position: Size | undefined, size: Size = null): boolean {
    if (typeof position !== 'number' || !this.probes.changes(size)) return false;
    const [distance, old] = [Math.abs(position), this.probes.before(size)];
    return distance > 1 && old <= 2 * distance + 1 && distance <= old;
  }

  private losesBatch(from: Shape, to: Shape | undefined): boolean {
    if (!to?.every(isStatable)) return false;
    const kept = this.probes.within(to);
    return this.probes.batchesIn(from).some((probe) => !kept.includes(probe));
  }
}
