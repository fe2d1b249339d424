import type { Attribute } from '../../model/attribute';
import { NONE, type Graph, type Operation, type Value } from '../../model/model';
import type { Operator } from '../../model/operator';
import { warnOfUnreadable } from '../faults';
import { isBookkeeping } from './bookkeeping';
import type { GraphContext } from './context';
import type { AttrEntry, OpDef } from './messages';
import { FUSED } from './operators';

/** An operator of the file while its edges are being found. */
export interface Node {
  readonly op: OpDef;
  readonly operator: Operator;
  /** The names of the operations that it was fused from, if its own name is made of them. */
  readonly parts: readonly string[];
  /** Undefined for a slot that is not connected. */
  readonly inputs: (Value | undefined)[];
  readonly results: Value[];
  readonly awaited: number[];
}

export function addOperation(
  context: GraphContext,
  graph: Graph,
  node: Node,
  scope: readonly string[] | undefined,
): Operation {
  const { builder, facts } = context;
  const { op, operator, inputs, results } = node;
  const operation = builder.addOperation(graph, {
    name: op.name ?? '',
    scope,
    operator,
    inputs: inputs.map((value) => value?.id ?? NONE),
    outputs: results.filter(({ origin }) => origin === 'result').map(({ id }) => id),
    attributes: ownAttributes(context, node),
    // The model keeps this, so it has nothing else of the node, and no spare room.
    properties: facts.ofCall({ op, operator, inputs: inputs.slice() }),
  });
  warnOfUnreadable(builder, operation);
  return operation;
}

/** Without the compiler's bookkeeping, and without a constant's tensor, which is its result's. */
function ownAttributes({ attributes }: GraphContext, { op, operator, parts }: Node): Attribute[] {
  const isResult = ({ key, value }: AttrEntry): boolean =>
    operator.trait === 'constant' && key === 'value' && Boolean(value?.t);
  const entries = (op.attr ?? []).filter(
    (entry) => !isBookkeeping(entry.key ?? '') && !isResult(entry),
  );
  const own = attributes.read(entries, operator.name);
  if (parts.length === 0) return own;
  const names = parts.map((name) => name.slice(name.lastIndexOf('/') + 1));
  return [{ name: FUSED, value: names.join(' + ') }, ...own];
}
