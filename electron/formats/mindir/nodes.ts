import type { Attribute } from '../../model/attribute';
import type { ModelBuilder, OperationDraft } from '../../model/builder';
import { cached } from '../../model/memoize';
import { NONE, type Graph, type Operation } from '../../model/model';
import type { MutableValue } from '../../model/rows';
import { undefinedValue, warnOfUnreadable } from '../warnings';
import { setConstant, type AttributeReader } from './attributes';
import { REFERENCE, type GraphProto, type NodeProto } from './messages';
import { withoutPrefix } from './names';
import { TABLE, operatorNamed, primitiveOf, type Primitive } from './operators';
import { attributeGroup } from './properties';
import { FUNCTION, MONAD, NOTHING, isResultType, readType, typeOfInfo } from './types';

/** The state that all the graphs of a model share. The maps go by name. */
export interface ModelContext {
  readonly builder: ModelBuilder;
  readonly attributes: AttributeReader;
  readonly scopeOf: (scopedName: string) => string[] | undefined;
  readonly primitives: ReadonlyMap<string, Primitive>;
  readonly graphs: ReadonlyMap<string, Graph>;
  readonly values: Map<string, MutableValue>;
  readonly closures: ReadonlyMap<Graph, ReadonlySet<MutableValue>>;
}

/** A node's operator and its arguments. */
type Application = Omit<OperationDraft, 'name' | 'outputs'>;

/** Turns one graph's nodes into operations. */
export class BodyReader {
  private readonly functionValue = cached((passed: Graph) => this.addFunctionValue(passed));
  /** Constants that say nothing: `None` for an argument left out, a monad for no earlier effect. */
  private readonly placeholders = new Set<MutableValue>();

  constructor(
    private readonly context: ModelContext,
    private readonly graph: Graph,
  ) {}

  read(proto: GraphProto, results: readonly MutableValue[][]): void {
    proto.node?.forEach((node, i) => this.readNode(node, results[i]));
    for (const info of proto.output ?? []) {
      const value = this.use(info.name ?? '');
      value.type ??= typeOfInfo(info);
      this.graph.outputs.push(value.id);
    }
  }

  private readNode(node: NodeProto, results: readonly MutableValue[]): void {
    const { builder, attributes, scopeOf } = this.context;
    const result: MutableValue | undefined = results[0];
    const own: Attribute[] = [];
    for (const proto of node.attribute ?? []) {
      if (isResultType(proto)) {
        if (result) result.type ??= readType(proto);
        continue;
      }
      own.push(attributes.read(proto, result?.name));
      if (node.opType !== 'Constant' || !result || own.length > 1) continue;
      setConstant(builder, result, proto, own[0]);
      if (result.type === MONAD || result.type === NOTHING) this.placeholders.add(result);
    }

    const passed = (node.input ?? []).map((name) => this.use(name));
    const applied = this.apply(node.opType ?? '', own, passed);
    if (result && isFunctionResult(applied, passed)) result.type ??= FUNCTION;
    const scope = scopeOf(node.domain ?? '');
    const notes = node.primalAttr?.length
      ? node.primalAttr.concat(node.nodeAttr ?? [])
      : node.nodeAttr;
    const operation = builder.addOperation(this.graph, {
      name: (scope ? node.domain : node.name) ?? '',
      scope,
      outputs: results.map(({ id }) => id),
      operator: applied.operator,
      inputs: applied.inputs,
      inputNames: applied.inputNames,
      firstConstantOperand: applied.firstConstantOperand,
      attributes: applied.attributes,
      callee: applied.callee,
      properties: attributeGroup('Compiler notes', notes, attributes),
    });
    warnOfUnreadable(builder, operation);
  }

  private apply(type: string, own: Attribute[], passed: MutableValue[]): Application {
    const { primitives, graphs, values } = this.context;
    if (!type.startsWith(REFERENCE)) return this.applyPrimitive(primitiveOf(type, own), passed);
    const name = type.slice(REFERENCE.length);
    const shared = primitives.get(name);
    if (shared) {
      const attributes = own.length > 0 ? [...shared.attributes, ...own] : shared.attributes;
      return this.applyPrimitive({ operator: shared.operator, attributes }, passed);
    }
    const callee = graphs.get(name);
    if (callee) return this.applyGraph('call', callee, passed, own);
    const computed = values.get(name);
    if (!computed) return this.applyPrimitive(primitiveOf(name, own), passed);
    return {
      operator: operatorNamed('call'),
      inputs: [computed, ...passed].map(({ id }) => id),
      inputNames: ['function', ...passed.map((_, i) => String(i))],
      attributes: own,
    };
  }

  private applyPrimitive({ operator, attributes }: Primitive, passed: MutableValue[]): Application {
    const isLeftOut = (value: MutableValue): boolean =>
      operator.kind !== 'control' && this.placeholders.has(value);
    const given = passed.map((value) => (isLeftOut(value) ? undefined : value));
    while (given.length > 0 && given.at(-1) === undefined) given.pop();
    const inputs = given.map((value) => value?.id ?? NONE);
    return {
      operator,
      attributes,
      inputs,
      firstConstantOperand: TABLE.firstConstantOperand(operator.name, given),
    };
  }

  /** The values of this graph that the function reads directly follow its arguments. */
  private applyGraph(
    type: string,
    callee: Graph,
    passed: MutableValue[],
    own: Attribute[],
  ): Application {
    const closure = [...(this.context.closures.get(callee) ?? [])];
    const captured = closure.filter(({ graph }) => graph === this.graph.id);
    return {
      operator: operatorNamed(type),
      inputs: [...passed, ...captured].map(({ id }) => id),
      inputNames: [...passed.map((_, i) => String(i)), ...captured.map(() => 'captured')],
      attributes: [{ name: 'graph', value: callee.name }, ...own],
      callee: callee.id,
    };
  }

  private use(name: string): MutableValue {
    const { builder, graphs, values } = this.context;
    const known = values.get(name);
    if (known) return known;
    const passed = graphs.get(name);
    if (passed) return this.functionValue(passed);
    const value = undefinedValue(builder, this.graph, name);
    values.set(name, value);
    return value;
  }

  /** A graph that is passed as a value, as a branch is, gets a box in which it can be opened. */
  private addFunctionValue(passed: Graph): MutableValue {
    const { builder } = this.context;
    const value = builder.addValue(this.graph, passed.name, 'result');
    value.type = FUNCTION;
    const application = this.applyGraph('function', passed, [], []);
    builder.addOperation(this.graph, { name: passed.name, outputs: [value.id], ...application });
    return value;
  }
}

/** Older files state no type for a function that is given arguments, or picked. */
function isFunctionResult({ operator }: Application, passed: readonly MutableValue[]): boolean {
  if (operator.kind !== 'control') return false;
  const name = withoutPrefix(operator.name);
  return name === 'Partial' || (name === 'Switch' && passed.at(1)?.type === FUNCTION);
}

/** Reads one model's cells out of names such as `Default/layer1-Cell/0-Block/Add-op7`. */
export function scopeReader(): (scopedName: string) => string[] | undefined {
  const scopeAt = cached((path: string) => cellsIn(path).map(cellName));
  // Constants have no scope, and nor have the calls whose scoped name is a bare number.
  return (name) => (name.includes('/') ? scopeAt(name.slice(0, name.lastIndexOf('/'))) : undefined);
}

export function classesOf({ name, scope }: Operation): string[] | undefined {
  return (
    scope &&
    cellsIn(name)
      .slice(0, -1)
      .map((cell) => CELL.exec(cell)?.[2] ?? '')
  );
}

function cellsIn(path: string): string[] {
  const steps = path.split('/');
  return steps.slice(steps[0] === 'Default' ? 1 : 0);
}

const CELL = /^([^-]+)-(.+)$/;

/** A cell is its member's name and its class. In a list it has only a number: `Block_0`. */
function cellName(step: string): string {
  const [, member, type] = CELL.exec(step) ?? [];
  if (member === undefined) return step;
  return /^\d+$/.test(member) ? `${type}_${member}` : member;
}
