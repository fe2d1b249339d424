import { formatAttribute, type Attribute } from '../../model/attribute';
import { cached } from '../../model/memoize';
import type { GraphId, Operation, PropertyGroup, Value } from '../../model/model';
import { parameterName, type Operator } from '../../model/operator';
import { propertyGroup } from '../../model/properties';
import { warnOfUnreadable } from '../warnings';
import { controlInputs, dataInputs, type Body } from './body';
import type { Context } from './context';
import { isCall, type Use } from './library';
import type { NodeProto } from './messages';
import { FUNCTION, GATE, RETURN, operatorFor } from './operators';
import { isPlaceholder, type Values } from './values';

const MAX_ITEMS = 32;

/** How the functions that nodes run become graphs. */
export interface Functions {
  /** A shared function's graph; undefined for a branch or a body that only one node runs. */
  sharedGraph(use: Use): GraphId | undefined;
  readInto(owner: Operation, use: Use): void;
}

/** Turns the nodes of one body into operations. */
export class NodeReader {
  private readonly operations = new Map<NodeProto, Operation>();
  private readonly scopeOf: (name: string) => string[];

  constructor(
    private readonly context: Context,
    private readonly values: Values,
    private readonly functions: Functions,
  ) {
    this.scopeOf = scopeReader(values.body);
  }

  readAll(): void {
    for (const node of this.values.body.nodes) this.operations.set(node, this.read(node));
    for (const [node, operation] of this.operations) this.readControlInputs(node, operation);
  }

  private read(node: NodeProto): Operation {
    const { builder, library, attributes, results } = this.context;
    const { values, functions } = this;
    const name = node.name ?? '';
    const own = results.get(node) ?? [];
    const passed = isPlaceholder(node) ? own : dataInputs(node).map((each) => values.use(each));
    const outputs = isPlaceholder(node) ? [] : own;

    const uses = library.usesBy(node).map((use) => ({ use, graph: functions.sharedGraph(use) }));
    const callee = uses.length === 1 && isCall(uses[0].use) ? uses[0].graph : undefined;
    const shared = uses.flatMap(({ use, graph }) =>
      graph === undefined || callee !== undefined ? [] : this.addFunctionValue(use, graph),
    );
    const operator = this.operatorOf(node, passed.length, outputs.length);
    const all = attributes.readAll(node.attr, '_output_shapes');

    const operation = builder.addOperation(values.graph, {
      name,
      scope: this.scopeOf(name),
      operator,
      inputs: [...passed, ...shared].map(({ id }) => id),
      inputNames:
        shared.length > 0
          ? [...passed.map((_, i) => parameterName(operator.inputs, i)), ...shared.map(nameOf)]
          : undefined,
      outputs: outputs.map(({ id }) => id),
      attributes: all.filter((attribute) => !isInternal(attribute)),
      callee,
      properties: nodeProperties(node, all.filter(isInternal)),
    });
    warnOfUnreadable(builder, operation);
    for (const { use, graph } of uses) if (graph === undefined) functions.readInto(operation, use);
    return operation;
  }

  private operatorOf(node: NodeProto, inputCount: number, outputCount: number): Operator {
    const { wiring } = this.values;
    if (wiring.isReturnMark(node)) return RETURN;
    if (wiring.isGate(node)) return GATE;
    return operatorFor(node, this.context.definitions.get(node.op ?? ''), inputCount, outputCount);
  }

  private addFunctionValue({ role, callee }: Use, graph: GraphId): Value {
    const { builder } = this.context;
    const value = builder.addValue(this.values.graph, role, 'result');
    value.type = { kind: 'other', description: 'function' };
    builder.addOperation(this.values.graph, {
      name: callee.name,
      operator: FUNCTION,
      inputs: [],
      outputs: [value.id],
      callee: graph,
    });
    return value;
  }

  private readControlInputs(node: NodeProto, operation: Operation): void {
    const { builder } = this.context;
    const { body } = this.values;
    const awaited = controlInputs(node).flatMap((name) => {
      const source = body.nodeNamed(name);
      // A function's parameters are there before any of its nodes runs.
      if (!source && body.sourceOf(name) === undefined) {
        const message = `“${operation.name}” waits for “${name}”, but there is no such node.`;
        builder.warn(message, { kind: 'operation', id: operation.id });
      }
      return (source && this.operations.get(source)?.id) ?? [];
    });
    if (awaited.length > 0) builder.setControlInputs(operation, awaited);
  }
}

function nameOf({ name }: Value): string {
  return name;
}

function isInternal({ name }: Attribute): boolean {
  return name.startsWith('_');
}

export function attributeGroup(title: string, attributes: readonly Attribute[]): PropertyGroup[] {
  return propertyGroup(
    title,
    attributes.map((attribute) => [attribute.name, formatAttribute(attribute, MAX_ITEMS)]),
  );
}

function nodeProperties(
  node: NodeProto,
  internal: readonly Attribute[],
): PropertyGroup[] | undefined {
  if (!node.device && !node.experimentalDebugInfo && internal.length === 0) return undefined;
  return [
    ...propertyGroup('Node', [
      ['Device', node.device],
      ['Made from', node.experimentalDebugInfo?.originalNodeNames?.join(', ')],
    ]),
    ...attributeGroup('Internal attributes', internal),
  ];
}

/** A node's builder adds these in a scope of the node's name, to bring it its inputs. */
const SUPPLIERS = ['Const', 'ReadVariableOp', 'Identity', 'Enter', 'Switch'];

/** Reads the scopes out of the names of one body's nodes. A name may be a node's and a scope's. */
function scopeReader(body: Body): (name: string) => string[] {
  // The scopes that hold more than suppliers.
  const working = new Set<string>();
  for (const { name, op } of body.nodes) {
    if (!SUPPLIERS.includes(op ?? '')) working.add(parentOf(name ?? ''));
  }
  const scopeAt = cached((path: string) => (path === '' ? [] : path.split('/')));

  // `dropout` ends what `dropout/mul` is part of, whereas `MatMul/Enter` only serves `MatMul`.
  return (name) => {
    const path = working.has(name) ? name : parentOf(name);
    return scopeAt(!working.has(path) && body.nodeNamed(path) ? parentOf(path) : path);
  };
}

function parentOf(name: string): string {
  return name.slice(0, Math.max(name.lastIndexOf('/'), 0));
}
