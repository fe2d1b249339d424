// The multiply-accumulates of the shared operators. Biases count nothing.
import { innerGraphs, type Model, type Operation } from '../model/model';
import { multiply, product, sum } from '../model/sizes/arithmetic';
import type { Size } from '../model/sizes/expression';
import { elementCount } from '../model/tensor/tensor';
import type { Typing } from '../model/typing';
import { known, unlessUnknown } from './errors';
import { factOfType } from './facts';
import { Node, type Formula } from './node';
import type { SharedOperator } from './operators';
import { codesPerElement } from './packing';
import { productsPerInput, productsPerResult } from './shapes/rules/convolution';
import { equationOf, factorsOf, featuresOf } from './shapes/rules/matrices';

/** The formula of a layer that only looks up or compares. */
export const noMacs: Formula = () => 0;

/** The formula of an operator that does work of which the file says too little. */
export const opaque: Formula = () => null;

export const resultCount = (node: Node): number => elementCount(node.resultShape());

/** Queries times keys, and scores times values. A mask saves nothing. */
export function attentionMacs(queryElements: number, resultElements: number, keys: Size): Size {
  return multiply(queryElements + resultElements, keys);
}

/** One for each combination of the indices. With more operands, the order of products decides. */
function einsum(node: Node): Size {
  const [[terms], operands] = [equationOf(node), node.tensors('values')];
  if (operands.length === 1) return 0;
  if (operands.length !== 2 || terms.length !== 2) return null;

  const sizes = new Map<string | number, Size>();
  terms.forEach((term, i) => {
    const shape = known(operands[i].shape);
    // The axes that dots stand for are aligned at their ends, so they are numbered from there.
    const dotted = Array.from({ length: shape.length - term.length + 1 }, (_, axis) => axis);
    const labels = [...term].flatMap<string | number>((letter) =>
      letter === '.' ? dotted.toReversed() : letter,
    );
    labels.forEach((label, axis) => {
      if (!sizes.has(label) || sizes.get(label) === 1) sizes.set(label, known(shape.at(axis)));
    });
  });
  return product([...sizes.values()]);
}

/** The elements of all the weights in a list, without their first `skipped` axes. */
function weightCount(node: Node, skipped = 0): Size {
  const counts = node.tensors('weights').map(({ shape }) => product(known(shape).slice(skipped)));
  return multiply(sum(counts), codesPerElement(node, 'weights'));
}

/** The vectors along the last axis of `x`: the steps of all sequences, or the tokens. */
const vectorCount = (node: Node): Size => product(known(node.shape('x')).slice(0, -1));

function linear(node: Node): Size {
  const [inputs, outputs] = featuresOf(node);
  const byInput = multiply(product(node.shape('x') ?? [null]), outputs);
  return byInput ?? multiply(resultCount(node), inputs);
}

/** The contracted size is told by whichever operand is known. */
function matmul(node: Node): Size {
  const [a, b] = factorsOf(node);
  return multiply(resultCount(node), a?.at(-1) ?? b?.at(b.length > 1 ? -2 : -1) ?? null);
}

const FORMULAS: Partial<Record<SharedOperator, Formula>> = {
  conv: (node) => multiply(resultCount(node), productsPerResult(node)),
  convTranspose: (node) => multiply(node.count('x'), productsPerInput(node)),
  linear,
  matmul,
  einsum,
  attention: (node) =>
    attentionMacs(
      node.count('query'),
      resultCount(node),
      known(node.shape('key')?.at(node.int('keyAxis', -2))),
    ),
  mixtureOfExperts: (node) =>
    product([vectorCount(node), node.positive('k', 1), weightCount(node, 1)]),
  recurrent: (node) => multiply(vectorCount(node), weightCount(node)),
};

/** An operation's multiply-accumulates, apart from the graphs that it runs; undefined if unknown. */
export function macsOf(model: Model, operation: Operation, typing: Typing): number | undefined {
  if (innerGraphs(operation).length > 0) return 0;
  const native = Node.of(model, operation, (id) => factOfType(typing.typeOf(id)));
  const macs = unlessUnknown(() => macsOfNode(native));
  return typeof macs === 'number' && Number.isInteger(macs) && macs >= 0 ? macs : undefined;
}

/** The same for a native node, as a formula gives it. */
export function macsOfNode(native: Node): Size {
  if (native.mapping?.formula) return native.mapping.formula(native);
  const node = native.shared;
  if (!node?.meaning) return mayMultiply(native.operation) ? null : 0;
  return (FORMULAS[node.meaning.operator] ?? noMacs)(node);
}

/** A layer, a delegate that cannot be looked into, or an operator of which nothing is known. */
function mayMultiply({ operator: { kind, trait, summary, inputs } }: Operation): boolean {
  if (kind === 'layer' || kind === 'attention' || trait === 'delegate') return true;
  return kind === 'other' && !trait && !summary && inputs.length === 0;
}
