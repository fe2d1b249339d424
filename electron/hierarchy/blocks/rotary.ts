// The angles are often stored or computed from shapes, so no rule asks for a sine.
import type { ValueId } from '../../model/model';
import type { BlockRule, Match } from './block';
import { PARTS, VIEWS, anyOf, eitherWay, type Dataflow, type Vertex } from './dataflow';

const JOINS = anyOf('concat', 'stack');

function rotation(x: ValueId, last: Vertex): Match {
  return { kind: 'rotary', inputs: [x], last };
}

/** The tensor of which two values are different parts. */
function wholeOf(one: ValueId, other: ValueId, flow: Dataflow): ValueId | undefined {
  const parts = [one, other].map((half) => flow.origin(half, VIEWS));
  const areParts =
    parts[0] !== parts[1] && parts.every((part) => PARTS.has(flow.producerOf(part)?.operator));
  const [whole, again] = parts.map((part) => flow.producerOf(part)?.inputs[0]);
  return areParts && flow.isSame(whole, again, VIEWS) ? whole : undefined;
}

/** The data among the factors of a product. */
function factorsOf(value: ValueId, flow: Dataflow): readonly ValueId[] {
  const product = flow.source(value, VIEWS);
  return product?.operator === 'mul' ? product.inputs : [];
}

function negatedBy(vertex: Vertex | undefined): ValueId | undefined {
  const factors = ['a', 'b', 'factor'].map((role) => vertex?.scalar(role));
  const isScaled =
    (vertex?.operator === 'mul' || vertex?.operator === 'affine') && factors.includes(-1);
  return vertex?.operator === 'neg' || isScaled ? vertex.inputs[0] : undefined;
}

/** x·a + concat(−x₂, x₁)·b */
function byRotatedHalves(join: Vertex, flow: Dataflow): Match | undefined {
  const negated = negatedBy(flow.source(join.inputs[0], VIEWS));
  const x = negated === undefined ? undefined : wholeOf(negated, join.inputs[1], flow);
  const product = flow.next(join, VIEWS);
  const sum = product?.operator === 'mul' ? flow.next(product) : undefined;
  if (x === undefined || sum?.operator !== 'add') return undefined;
  const plain = sum.inputs
    .flatMap((term) => factorsOf(term, flow))
    .find((factor) => flow.isSame(factor, x, VIEWS));
  return plain === undefined ? undefined : rotation(flow.origin(plain), sum);
}

/** concat(x₁a − x₂b, x₂a + x₁b) */
function byComplexProduct(join: Vertex, flow: Dataflow): Match | undefined {
  const [real, imaginary] = join.inputs.map((half) => flow.source(half, VIEWS));
  if (real?.operator !== 'sub' || imaginary?.operator !== 'add') return undefined;
  const [first, second] = real.inputs.map((term) => factorsOf(term, flow));
  const isCrossed = (one: ValueId, other: ValueId): boolean =>
    eitherWay(imaginary).some(([a, b]) =>
      [
        [a, one],
        [b, other],
      ].every(([term, half]) =>
        factorsOf(term, flow).some((factor) => flow.isSame(factor, half, VIEWS)),
      ),
    );
  // The angles may be parts of one table too, but are not the first factors.
  for (const one of first) {
    for (const other of second ?? []) {
      const x = wholeOf(one, other, flow);
      if (x !== undefined && isCrossed(one, other)) return rotation(flow.origin(x), join);
    }
  }
  return undefined;
}

export const rotary: BlockRule = {
  anchors: anyOf(JOINS, 'rotary'),
  match(anchor, { flow }) {
    const x = anchor.operator === 'rotary' ? anchor.input('x') : undefined;
    if (x !== undefined) return rotation(x, anchor);
    if (anchor.inputs.length !== 2) return undefined;
    return byRotatedHalves(anchor, flow) ?? byComplexProduct(anchor, flow);
  },
};
