// Some files hold weights and no graph. Groups, stacks and measures are all made of operations, so
// each such weight gets a holder: an operation that is never counted or shown, and that the weight
// itself stands for wherever an element is named.
import type { ElementRef } from '../contract/element';
import type { ModelBuilder } from './builder';
import { groupBy } from './group-by';
import type { Graph, Model, Operation, OperationId, Value } from './model';
import type { Operator } from './operator';
import type { Tensor } from './tensor/tensor';

const HOLDER: Operator = {
  name: 'weight',
  kind: 'layer',
  trait: 'holder',
  inputs: [],
  outputs: [],
  defaults: [],
};

const DEEPEST_MODULE = 16;

/** The names that an author would put at the top of a module, and at its bottom. */
const EMBEDDING = /embed|embd|^w[tp]e$/;
const HEAD = /(^|_)head$|^(output|classifier)$/;

interface Named {
  readonly tensor: Tensor;
  /** Its modules, and then its own name in the innermost. */
  readonly steps: readonly string[];
}

/** Fills a graph with weights that nothing reads, module by module and layer 2 before layer 10. */
export function addHeldWeights(builder: ModelBuilder, graph: Graph, tensors: Tensor[]): void {
  const named = tensors.map((tensor) => ({ tensor, steps: stepsOf(tensor.name) }));
  const { compare } = new Intl.Collator('en', { numeric: true });
  for (const { tensor, steps } of inOrder(named, 0, compare)) {
    builder.addOperation(graph, {
      name: tensor.name,
      scope: steps.slice(0, -1),
      operator: HOLDER,
      inputs: [builder.addWeight(graph, tensor).id],
      inputNames: steps.slice(-1),
      outputs: [],
    });
  }
}

/** `model`, `layers.3`, `mlp`, `weight`: an index stays with the name before it. */
function stepsOf(name: string): string[] {
  const steps = name.match(/\d+(?![^./])|[^./]+(?:[./]\d+(?![^./]))?/g) ?? [name];
  return [...steps.splice(0, DEEPEST_MODULE), ...(steps.length > 0 ? [steps.join('.')] : [])];
}

function inOrder(all: Named[], depth: number, compare: Intl.Collator['compare']): Named[] {
  if (all.length === 1) return all;
  const modules = groupBy(all, ({ steps }) => steps.at(depth));
  const inModules = [...modules]
    .sort(([a], [b]) => placeOf(a) - placeOf(b) || compare(a, b))
    .flatMap(([, inside]) => inOrder(inside, depth + 1, compare));
  return all.filter(({ steps }) => steps.length === depth).concat(inModules);
}

function placeOf(step: string): number {
  return Number(HEAD.test(step)) - Number(EMBEDDING.test(step));
}

export function isHolder({ operator }: Operation): boolean {
  return operator.trait === 'holder';
}

/** Whether a graph is only weights, in the modules that their names spell. */
export function isModuleTree(model: Model, graph = model.mainGraph): boolean {
  const [first] = model.graphs[graph].operations;
  return first !== undefined && isHolder(model.operations[first]);
}

/** Undefined for any element but a weight of a module tree. */
export function holderOf(model: Model, { kind, id }: ElementRef): OperationId | undefined {
  const value: Value | undefined = kind === 'value' ? model.values[id] : undefined;
  return value && isModuleTree(model, value.graph) ? value.users[0] : undefined;
}

/** The element by which an operation is known: itself, or the weight that it holds. */
export function elementFor(operation: Operation): ElementRef {
  return isHolder(operation)
    ? { kind: 'value', id: operation.inputs[0] }
    : { kind: 'operation', id: operation.id };
}
