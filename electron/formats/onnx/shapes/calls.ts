import type { Attribute, AttributeValue } from '../../../model/attribute';
import type { Job } from '../../../model/job';
import type { GraphId } from '../../../model/model';
import { latestUnknown } from '../../../model/sizes/expression';
import { formatType } from '../../../model/value-type';
import { Constant } from './constants';
import { ABSENT, forgetAfter, keyOf } from './facts';
import { Frame, type Outcome } from './frame';
import type { Node } from './node';
import type { Walker } from './walker';

/** Graphs inside one another. Real models stay far below it, and the stack holds far more. */
const DEEPEST = 200;

/** Follows calls into functions, once for each different set of arguments. */
export class Calls {
  /** Functions with a call that was not followed, of whose arguments nothing is known. */
  readonly skipped = new Set<GraphId>();
  private readonly running = new Set<GraphId>();
  private readonly known = new Map<string, { frame: Frame; outcome: Outcome }>();

  constructor(private readonly walker: Walker) {}

  *follow(node: Node, caller: Frame, isDoubted: boolean): Job<Outcome> {
    const { id, callee, operator } = node.operation;
    const graph = this.walker.model.graphs[callee];
    const inputs = graph.inputs.map((_, input) => (node.has(input) ? node.input(input) : ABSENT));
    const key = JSON.stringify([
      callee,
      isDoubted,
      inputs.map(keyOf),
      node.attributes.map(attributeKey),
    ]);

    let call = this.known.get(key);
    if (!call) {
      if (this.running.has(callee) || this.walker.depth > DEEPEST || this.walker.isOverBudget) {
        this.skipped.add(callee);
        caller.calls.delete(id);
        return { outputs: [], conflicts: [] };
      }
      const frame = new Frame([...node.attributes, ...operator.defaults]);
      const serial = latestUnknown();
      this.running.add(callee);
      const { outputs, conflicts } = yield* this.walker.walk(graph, inputs, frame, isDoubted);
      this.running.delete(callee);
      const results = outputs.map((fact) =>
        fact === ABSENT ? undefined : forgetAfter(serial, fact),
      );
      this.known.set(key, (call = { frame, outcome: { outputs: results, conflicts } }));
    }
    caller.calls.set(id, call.frame);
    return call.outcome;
  }
}

function attributeKey({ name, value }: Attribute): unknown {
  return [name, valueKey(value)];
}

function valueKey(value: AttributeValue): unknown {
  if (Array.isArray(value)) return value.map(valueKey);
  if (typeof value !== 'object') return `${typeof value} ${value}`;
  if (value.kind === 'tensor') return keyOf(new Constant(value.tensor));
  return value.kind === 'type' ? formatType(value.type) : value.kind;
}
