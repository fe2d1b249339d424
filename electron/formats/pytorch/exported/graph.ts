// Reads one graph of an exported program, and those that its nodes run.
import { asArray, asObject, asString, isObject, type JsonObject } from '../../../io/json';
import type { Graph, ValueOrigin } from '../../../model/model';
import { propertyGroup } from '../../../model/properties';
import { Value, type MutableValue } from '../../../model/rows';
import { listedTensor } from '../../../model/tensor/listed';
import type { Dimension, ValueType } from '../../../model/value-type';
import { undefinedValue } from '../../warnings';
import { elementTypeOf } from '../element-types';
import { isList, type Argument, type GraphWriter, type Operand, type Scope } from '../graph-writer';
import type { Target } from '../operators';
import { dtypeOf } from './archive';
import { parseModuleStack } from './scopes';
import { formulaOf } from './sizes';

export interface Context {
  readonly writer: GraphWriter;
  readonly dimensionOf: (formula: string) => Dimension;
  readonly scopeOf: typeof parseModuleStack;
}

const LAYOUTS = [
  'unknown',
  'sparse_coo',
  'sparse_csr',
  'sparse_csc',
  'sparse_bsr',
  'sparse_bsc',
  '_mkldnn',
  'strided',
];
const MEMORY_FORMATS = [
  'unknown',
  'contiguous_format',
  'channels_last',
  'channels_last_3d',
  'preserve_format',
];
const SYMBOLIC_TYPES = {
  sym_int_values: 'int64',
  sym_bool_values: 'bool',
  sym_float_values: 'float64',
} as const;

/**
 * The arguments of the operators that run graphs, apart from those graphs. A last name takes the
 * rest. `operands` are bound to the graphs' inputs, and `fixed` ones are the same in every round.
 */
const HIGHER_ORDER = new Map(
  Object.entries({
    cond: ['pred', 'operands'],
    while_loop: ['carried', 'fixed'],
    wrap_with_set_grad_enabled: ['enabled', 'operands'],
    wrap_with_autocast: ['device_type', 'autocast_dtype', 'enabled', 'cache_enabled', 'operands'],
    invoke_subgraph: ['identifier', 'operands'],
    map_impl: ['xs', 'fixed'],
    scan: ['init', 'xs', 'fixed'],
  }),
);
const BOUND = ['operands', 'carried', 'init', 'xs', 'fixed'];

/** A union is an object of one key. */
export function caseOf(union: unknown): [kind: string, content: unknown] {
  return Object.entries(asObject(union)).at(0) ?? ['', undefined];
}

/** The names of the values that an argument refers to. */
export function namesIn(argument: unknown): string[] {
  const [kind, content] = caseOf(argument);
  if (kind === 'as_graph') return [];
  return [content].flat().flatMap((item) => {
    const { name, as_name: symbolic, as_tensor: optional } = asObject(item);
    return asString(name ?? symbolic ?? asObject(optional).name) || [];
  });
}

export class GraphReader {
  private readonly values = new Map<string, Value>();

  constructor(
    private readonly context: Context,
    readonly graph: Graph,
    private readonly json: JsonObject,
    private readonly outerScope: Scope = { names: [], classes: [] },
  ) {}

  define(name: string, origin: ValueOrigin): MutableValue {
    const value = this.context.writer.builder.addValue(this.graph, name, origin);
    value.type = this.typeOf(name);
    this.bind(name, value);
    return value;
  }

  bind(name: string, value: Value): void {
    this.values.set(name, value);
  }

  valueNamed(name: string): Value {
    const value =
      this.values.get(name) ?? undefinedValue(this.context.writer.builder, this.graph, name);
    this.bind(name, value);
    return value;
  }

  typeOf(name: string): ValueType | undefined {
    const meta = asObject(this.json.tensor_values)[name];
    if (isObject(meta)) {
      const shape = asArray(meta.sizes).map((size) => {
        const fixed = asObject(size).as_int;
        if (fixed === undefined) return this.context.dimensionOf(formulaOf(size));
        return Number.isSafeInteger(fixed) && Number(fixed) >= 0 ? Number(fixed) : null;
      });
      return { kind: 'tensor', elementType: elementTypeOf(dtypeOf(meta.dtype)), shape };
    }
    const table = Object.entries(SYMBOLIC_TYPES).find(([key]) =>
      Object.hasOwn(asObject(this.json[key]), name),
    );
    return table && { kind: 'tensor', elementType: table[1], shape: [] };
  }

  /** Once the inputs are defined. */
  readBody(): void {
    for (const node of asArray(this.json.nodes)) this.readNode(asObject(node));
    for (const output of asArray(this.json.outputs)) {
      for (const name of namesIn(output)) this.graph.outputs.push(this.valueNamed(name).id);
    }
  }

  private readNode(node: JsonObject): void {
    const { writer, scopeOf } = this.context;
    const metadata = asObject(node.metadata);
    const scope = scopeOf(asString(metadata.nn_module_stack)) ?? this.outerScope;
    const target = parseTarget(asString(node.target));
    const inputs = asArray(node.inputs).map(asObject);
    const subgraphs = inputs.map(({ arg }) => asObject(arg).as_graph).filter(isObject);
    const given = inputs
      .filter(({ arg }) => !isObject(asObject(arg).as_graph))
      .map(({ name, arg }, position) => ({
        name:
          target.space === 'python' ? ['self', 'other'].at(position) : asString(name) || undefined,
        operand: this.operandOf(arg),
      }));
    const parameters = target.space === 'higher_order' ? HIGHER_ORDER.get(target.name) : undefined;
    const { passed, captured } = parameters
      ? this.bindOperands(parameters, given)
      : { passed: given, captured: [] };

    const outputs = asArray(node.outputs)
      .flatMap(namesIn)
      .map((name) => this.define(name, 'result'));
    const trace = asString(metadata.stack_trace);
    const operation = writer.addCall(this.graph, {
      name: asString(node.name) || (outputs.at(0)?.name ?? ''),
      target,
      arguments: passed,
      outputs,
      scope,
      properties: propertyGroup('Node', [['Target', asString(node.target)]]),
      readDefinedAt: trace ? () => trace : undefined,
    });

    for (const { name, graph: inner } of subgraphs) {
      const graph = writer.builder.addGraph({
        name: asString(name),
        parent: { kind: 'operation', id: operation.id },
      });
      const reader = new GraphReader(this.context, graph, asObject(inner), scope);
      asArray(asObject(inner).inputs).forEach((input, position) => {
        const [own = `input_${position}`] = namesIn(input);
        const outer = captured.at(position);
        if (outer) reader.bind(own, outer);
        else reader.define(own, 'input');
      });
      reader.readBody();
    }
  }

  /**
   * A subgraph reads weights and fixed operands from the graph around it, so that its layers show
   * their own weights and a loop takes only what it carries. `captured` has those, by position.
   */
  private bindOperands(
    parameters: readonly string[],
    given: readonly Argument[],
  ): { passed: Argument[]; captured: (Value | undefined)[] } {
    const passed: Argument[] = [];
    const captured: (Value | undefined)[] = [];
    parameters.forEach((name, position) => {
      const own = given.slice(
        position,
        position === parameters.length - 1 ? undefined : position + 1,
      );
      if (!BOUND.includes(name))
        return void passed.push(...own.map(({ operand }) => ({ name, operand })));
      const values = own
        .flatMap(({ operand }) => (isList(operand) ? operand : [operand]))
        .map((each) => this.asValue(each));
      const isCaptured = (value: Value): boolean =>
        name === 'fixed' || (name === 'operands' && !!value.layout);
      for (const value of values) captured.push(isCaptured(value) ? value : undefined);
      const operand = values.filter((value) => !isCaptured(value));
      if (operand.length > 0)
        passed.push({ name: name === 'carried' ? 'operands' : name, operand });
    });
    return { passed, captured };
  }

  /** A number that is bound to an input of a graph needs a value. */
  private asValue(operand: Operand): Value {
    if (operand instanceof Value) return operand;
    const items =
      typeof operand === 'object' || typeof operand === 'string' ? [] : [Number(operand)];
    const elementType =
      typeof operand === 'boolean' ? 'bool' : items.every(Number.isInteger) ? 'int64' : 'float64';
    const header = {
      name: items.join(),
      elementType,
      shape: items.length > 0 ? [] : [0],
      storage: 'in the program',
    } as const;
    return this.context.writer.addWeight(this.graph, listedTensor(header, items), false);
  }

  private operandOf(argument: unknown): Operand {
    const [kind, content] = caseOf(argument);
    const each = (read: (item: unknown) => Operand): Operand =>
      Array.isArray(content) ? content.map(read) : read(content);
    switch (kind) {
      case 'as_none':
        return null;
      case 'as_name':
        return this.valueNamed(asString(content));
      case 'as_tensor':
      case 'as_tensors':
      case 'as_custom_obj':
        return each((item) => this.valueNamed(asString(asObject(item).name)));
      case 'as_float':
      case 'as_floats':
        return each((item) => (typeof item === 'object' ? NaN : Number(item)));
      case 'as_scalar_type':
        return dtypeOf(content);
      case 'as_layout':
      case 'as_memory_format':
        return (
          (kind === 'as_layout' ? LAYOUTS : MEMORY_FORMATS).find((_, code) => code === content) ??
          'unknown'
        );
      case 'as_device':
        return Object.values(asObject(content))
          .filter((part) => typeof part !== 'object')
          .join(':');
      default:
        return /^as_(sym|optional)_/.test(kind)
          ? each((item) => this.operandOf(item))
          : literalOf(content);
    }
  }
}

/** JSON's numbers are doubles, in which the int64 that means "to the end" is one too large. */
function literalOf(content: unknown): Operand {
  if (Array.isArray(content)) return content.map(literalOf);
  if (content === 2 ** 63) return 2n ** 63n - 1n;
  if (typeof content === 'number' || typeof content === 'boolean' || typeof content === 'string')
    return content;
  return content == null ? null : JSON.stringify(content);
}

/** `torch.ops.aten.add.Tensor`, or a function of Python's such as `_operator.mul` or `torch.sym_max`. */
function parseTarget(target: string): Target {
  const steps = target.split('.');
  if (target.startsWith('torch.ops.') && steps.length > 3)
    return { space: steps[2], name: steps[3] };
  const isPython = ['_operator', 'math', 'torch'].includes(steps[0]) && steps.length === 2;
  return {
    space: isPython ? 'python' : steps.slice(0, -1).join('.').replaceAll(' ', ''),
    name: steps[steps.length - 1],
  };
}
