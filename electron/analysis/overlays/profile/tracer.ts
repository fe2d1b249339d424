// ONNX Runtime profiles the graph that its optimisers leave. Their names often tell the origin.
import { groupBy } from '../../../model/group-by';
import { cached } from '../../../model/memoize';
import { NONE, type GraphId, type Model, type Operation } from '../../../model/model';
import { isConstant } from '../../operator-counts';
import type { Kernel } from './kernels';

/** A way in which a kernel's name is made from another, which is the pattern's group. */
interface Renaming {
  readonly pattern: RegExp;
  /** The name says that several operations became one of another operator. */
  readonly isFusion?: boolean;
}

const RENAMINGS: readonly Renaming[] = [
  { pattern: /^(.+)_token_\d+$/s },
  { pattern: /^(.+)\/\w+(?:Fusion|Transformer)\/?$/s, isFusion: true },
  { pattern: /^fused (.+)$/s },
  { pattern: /^(.+)_(?:quant|nhwc)$/s },
];

/** Kernels in the NCHWc layout are named after the value that they yield. */
const BLOCKED_LAYOUT = /^(.+?)(_bn|_mul)?_nchwc$/s;
const INLINED = /^_inlfunc_(.+)$/s;

/** The operators that a convolution absorbs from after it. */
const ABSORBED =
  /^(Relu|LeakyRelu|Clip|Sigmoid|HardSigmoid|HardSwish|Tanh|BatchNormalization|Add|Mul|Identity|Dropout)$/;
const MAX_ABSORBED = 6;

/** FusedConv, QLinearConv and NhwcFusedConv all do the work of a Conv. */
const VARIANT =
  /^(?:Nhwc|Fused|QLinear|DynamicQuantize|Q(?=Gemm))+|(?:Integer(?:ToFloat)?|NBits)$/g;

/** Finds the operations that a kernel may have come from. One is a match; several are none. */
export class Tracer {
  private readonly operations;
  private readonly values;
  private readonly functions;
  private readonly numberedIn = cached((graph: GraphId) => {
    const { graphs, operations } = this.model;
    return graphs[graph].operations.map((id) => operations[id]).filter((each) => !isConstant(each));
  });

  constructor(private readonly model: Model) {
    this.operations = byName(model.operations, ({ name }) => name);
    this.values = byName(model.values, ({ name }) => name);
    const calls = model.operations.filter(({ callee }) => callee !== NONE);
    this.functions = byName(calls, ({ operator }) => operator.name);
  }

  /** `graphs` are those that it ran in. The body of a branch that is always taken moves outwards. */
  originsOf(kernel: Kernel, graphs: readonly GraphId[]): Operation[] {
    const unnamed = this.unnamed(kernel, graphs);
    if (unnamed.length > 0) return unnamed;
    const named = this.named(kernel.name, kernel.operator, false);
    const near = named.filter(({ graph }) => graphs.includes(graph));
    return near.length > 0 ? near : named;
  }

  /** The operator of an operation that has the kernel's very name. */
  namesakeOf({ name }: Kernel): string | undefined {
    return this.operations.get(name)?.[0].operator.name;
  }

  /** A node without a name goes by its operator and its number. Constants are not numbered. */
  private unnamed({ name, operator, index }: Kernel, graphs: readonly GraphId[]): Operation[] {
    if (name !== `${operator}_${index}`) return [];
    return graphs.flatMap((graph) => {
      const operation = this.numberedIn(graph).at(index);
      return operation?.name === '' && doesWorkOf(operator, operation) ? operation : [];
    });
  }

  private named(name: string, operator: string, isFused: boolean): Operation[] {
    const fitting = (this.operations.get(name) ?? []).filter(
      (each) => isFused || doesWorkOf(operator, each),
    );
    if (fitting.length > 0) return fitting;

    const blocked = BLOCKED_LAYOUT.exec(name);
    if (blocked) return this.makersOf(blocked[1], blocked[2] ? undefined : operator);
    for (const { pattern, isFusion = false } of RENAMINGS) {
      const earlier = pattern.exec(name)?.[1];
      // A new node is named after its operator, and numbered if the model has one of that name.
      if (earlier && earlier !== operator)
        return this.named(earlier, operator, isFused || isFusion);
    }
    return this.inlined(INLINED.exec(name)?.[1] ?? '', operator);
  }

  /** `Function_node`. The name does not say which of several calls it belongs to. */
  private inlined(name: string, operator: string): Operation[] {
    return [...name.matchAll(/_/g)].flatMap(({ index }) => {
      const calls = this.functions.get(name.slice(0, index)) ?? [];
      if (calls.length !== 1) return calls;
      const inner = this.named(name.slice(index + 1), operator, false);
      const own = inner.filter(({ graph }) => graph === calls[0].callee);
      return own.length === 1 ? own : calls;
    });
  }

  /** The producers of a value, or what they were fused into. */
  private makersOf(valueName: string, operator: string | undefined): Operation[] {
    return (this.values.get(valueName) ?? []).flatMap(({ producer }) => {
      let operation: Operation | undefined = this.model.operations[producer];
      for (let step = 0; operation && step <= MAX_ABSORBED; step++) {
        if (operator === undefined || doesWorkOf(operator, operation)) return operation;
        operation = ABSORBED.test(operation.operator.name) ? this.soleSource(operation) : undefined;
      }
      return [];
    });
  }

  private soleSource({ inputs }: Operation): Operation | undefined {
    const { values, operations } = this.model;
    const computed = inputs.filter((id) => id !== NONE && !values[id].tensor);
    // Exporters pass a weight that occurs twice through an Identity.
    const sources = computed
      .map((id) => operations[values[id].producer] as Operation | undefined)
      .filter((source) => !source?.inputs.every((id) => values[id]?.tensor));
    return sources.length === 1 ? sources[0] : undefined;
  }
}

function doesWorkOf(kernelOperator: string, { operator }: Operation): boolean {
  const name = operator.name.slice(operator.name.lastIndexOf('.') + 1);
  return kernelOperator.replace(VARIANT, '') === name.replace(VARIANT, '');
}

/** Everything that bears each name. Names are empty or repeated in real files. */
function byName<Named>(
  items: readonly Named[],
  nameOf: (item: Named) => string,
): Map<string, Named[]> {
  return groupBy(items, (item) => nameOf(item) || undefined);
}
