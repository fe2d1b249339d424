import { cached } from '../../model/memoize';
import type { Graph, Value, ValueOrigin } from '../../model/model';
import { propertyGroup } from '../../model/properties';
import type { Dimension } from '../../model/value-type';
import { undefinedValue } from '../warnings';
import { isVariable } from './bindings';
import { dataInputs, type Body, type Source } from './body';
import type { Context } from './context';
import type { NodeProto, ShapeProto } from './messages';
import { resultTypes } from './operators';
import type { Entry } from './serving';
import { readTensor } from './tensors';
import { isOpaque, shapeOf, typeOf } from './types';
import { Wiring } from './wiring';

export function isPlaceholder({ op }: NodeProto): boolean {
  return op === 'Placeholder' || op === 'PlaceholderV2';
}

/** Most graphs store no shapes, but a few operators state those of their results. */
function statedShapes({ op, attr }: NodeProto): readonly ShapeProto[] | undefined {
  const stored = attr?._output_shapes?.list?.shape;
  if (stored) return stored;
  if (op === 'EnsureShape' && attr?.shape?.shape) return [attr.shape.shape];
  return op === 'IteratorGetNext' ? (attr?.output_shapes?.list?.shape ?? undefined) : undefined;
}

/** The values of one body. All are there before any operation, since nodes come in any order. */
export class Values {
  readonly wiring: Wiring;
  /** A parameter that is always one variable or constant is that very value, and no input. */
  parameters: readonly Value[] = [];
  private readonly undefinedValue = cached((name: string) =>
    undefinedValue(this.context.builder, this.graph, name),
  );
  /** A signature's keys for its outputs. */
  private readonly keys = new Map<NodeProto, Map<number | undefined, string>>();

  constructor(
    private readonly context: Context,
    readonly body: Body,
    readonly graph: Graph,
    private readonly entry?: Entry,
  ) {
    this.wiring = new Wiring(body, context.definitions);
    const { returned } = body;
    for (const [position, key] of entry?.outputs ?? []) {
      const port = this.resultAt(returned[position] ?? '');
      if (typeof port !== 'object') continue;
      const keys = this.keys.get(port.node) ?? new Map<number | undefined, string>();
      this.keys.set(port.node, keys.set(this.wiring.positionOf(port), key));
    }
    for (const node of body.nodes) context.results.set(node, this.declare(node));
  }

  /** Declares a function's parameters, once the values of its callers exist. */
  declareParameters(): void {
    const { builder, bindings, results } = this.context;
    const { signature, argAttr, attr } = this.body.definition ?? {};
    const bound = bindings.of(this.body);
    this.parameters = (signature?.inputArg ?? []).map(({ name, type }, i) => {
      const stored = bound[i] && results.get(bound[i])?.at(0);
      if (stored) return stored;
      const value = builder.addValue(this.graph, this.entry?.inputs?.get(i) ?? name ?? '', 'input');
      const own = argAttr?.[i]?.attr?._output_shapes?.list?.shape?.at(0);
      value.type = typeOf(type, shapeOf(own ?? attr?._input_shapes?.list?.shape?.at(i)));
      return value;
    });
  }

  use(reference: string): Value {
    const source = this.resultAt(reference);
    const value =
      typeof source === 'object'
        ? this.context.results.get(source.node)?.[this.wiring.positionOf(source) ?? -1]
        : this.parameters[source ?? -1];
    return value ?? this.undefinedValue(reference);
  }

  /** A return mark has no result, so what refers to one means the value that it marks. */
  private resultAt(reference: string): Source | undefined {
    const source = this.body.sourceOf(reference);
    const isMark = typeof source === 'object' && this.wiring.isReturnMark(source.node);
    return isMark ? this.body.sourceOf(dataInputs(source.node)[0]) : source;
  }

  private declare(node: NodeProto): Value[] {
    if (this.wiring.isReturnMark(node)) return [];
    if (isPlaceholder(node)) return [this.declarePlaceholder(node)];
    if (isVariable(node)) return [this.declareVariable(node)];

    const { builder, notes, definitions, allowResults } = this.context;
    const count = this.wiring.resultCount(node);
    allowResults(node, count);
    const types = resultTypes(node, definitions.get(node.op ?? ''));
    const shapes = statedShapes(node);
    const ports = this.wiring.guessedNames(node);
    const results: Value[] = [];
    for (let i = 0; i < count; i++) {
      const port = ports?.[i] ?? i;
      const name = this.keys.get(node)?.get(i) || (port ? `${node.name}:${port}` : node.name);
      const value = builder.addValue(this.graph, name ?? '', 'result');
      value.type = typeOf(types[i], shapeOf(shapes?.[i]));
      results.push(value);
    }
    const data = node.op === 'Const' ? node.attr?.value?.tensor : undefined;
    if (data && count > 0 && !isOpaque(data.dtype)) {
      builder.setTensor(results[0], readTensor(notes, data, results[0].name));
    }
    return results;
  }

  private declarePlaceholder(node: NodeProto): Value {
    const value = this.context.builder.addValue(this.graph, node.name ?? '', 'input');
    const stored = shapeOf(node.attr?._output_shapes?.list?.shape?.at(0));
    value.type = typeOf(node.attr?.dtype?.type, this.declaredShape(node) ?? stored);
    return value;
  }

  /** A variable's handle stands for its data, and goes by the data's key in the checkpoint. */
  private declareVariable(node: NodeProto): Value {
    const { builder, variables } = this.context;
    const isTop = !this.body.definition;
    const tensor = isTop ? variables.tensorOf(node) : undefined;
    const origin: ValueOrigin = isTop && variables.isTrainingState(node) ? 'result' : 'weight';
    const value = builder.addValue(this.graph, tensor?.name ?? node.name ?? '', origin);
    if (tensor) builder.setTensor(value, tensor);
    else value.type = typeOf(node.attr?.dtype?.type, shapeOf(node.attr?.shape?.shape));
    value.properties = propertyGroup('Variable', [['Name', node.name]]);
    return value;
  }

  private declaredShape({ attr }: NodeProto): Dimension[] | undefined {
    const shape = shapeOf(attr?.shape?.shape);
    return shape?.length === 0 && this.context.hasAmbiguousScalars ? undefined : shape;
  }
}
