// Carries shapes into a delegate's graph and out again.
import { tensorIn, type TensorType } from '../../model/value-type';
import { UNKNOWN_ARGUMENT } from '../../semantics/errors';
import { shapeOf, tensor, type Fact, type Shape } from '../../semantics/facts';
import type { ControlRule } from '../../semantics/node';

/** Items that go by a tensor's axes in memory, in the order of its shape. */
export function inShapeOrder<Item>(items: readonly Item[], type?: TensorType): readonly Item[] {
  const order = type?.dimOrder;
  return order?.length === items.length
    ? items.map((_, axis) => items[order.indexOf(axis)])
    : items;
}

function inMemoryOrder(shape: Shape, type?: TensorType): Shape {
  return type?.dimOrder?.length === shape.length ? type.dimOrder.map((axis) => shape[axis]) : shape;
}

/** A delegate has its own element types, and a list of one where the method has a single number. */
function converted(shape: Shape | undefined, type: TensorType | undefined): Fact {
  const rank = type?.shape?.length ?? shape?.length;
  if (shape?.length === rank) return tensor(type?.elementType, shape);
  const isNumber = rank !== undefined && rank + (shape?.length ?? NaN) === 1;
  return tensor(type?.elementType, isNumber ? Array<number>(rank).fill(1) : undefined);
}

/** With `seesMemory`, a delegate has the axes of its arguments as they lie in memory. */
export function delegateCall(seesMemory: boolean): ControlRule {
  return function* (node, subgraphs) {
    const { operation, site } = node;
    const [graph, ...others] = subgraphs.all;
    if (others.length > 0) throw UNKNOWN_ARGUMENT;
    const typeOf = (id: number): TensorType | undefined => tensorIn(site.model.values[id]?.type);
    const orderOf = (id: number): TensorType | undefined => (seesMemory ? typeOf(id) : undefined);

    const inputs = graph.inputs.map((id, i) => {
      const names = [site.model.values[id].name, `arg${i}`];
      const position = operation.inputNames?.findIndex((name) => names.includes(name)) ?? -1;
      const shape = shapeOf(node.factAt(position));
      const given = shape && inMemoryOrder(shape, orderOf(operation.inputs[position]));
      return given && converted(given, typeOf(id));
    });
    const { outputs, conflicts } = yield* subgraphs.walk(graph, inputs);
    const isAligned = outputs.length === operation.outputs.length;
    const results = operation.outputs.map((id, i) => {
      const shape = isAligned ? shapeOf(outputs[i]) : undefined;
      return converted(shape && inShapeOrder(shape, orderOf(id)), typeOf(id));
    });
    return { outputs: results, conflicts };
  };
}
