import type { ConversionChoices } from '../../contract/saving';
import { elementTypeCode } from '../../formats/onnx/types';
import type { ElementType } from '../../model/element-type';
import type { Graph, Model, Operation, ValueId } from '../../model/model';
import { listedTensor } from '../../model/tensor/listed';
import { byOperator } from '../../semantics/mapping';
import { Arguments } from './arguments';
import { canStore, isBody, isFloat, range, rankOf, refuse, relyOnRank, typeOf } from './nodes';
import type { Body, Node, OnnxAttributes, OpenRank, Wire } from './nodes';
import type { RuleRow } from './row';

/** A rule's results, in the order of the row's `outputs`; undefined without a counterpart. */
export type Results = readonly (Wire | undefined)[];

export interface RowWithRule extends RuleRow {
  /** Adds an operation's nodes, and returns its results. */
  readonly function?: (step: Step) => Wire | Results;
}

/** The whole program, as rules that run its blocks see it. */
export interface Program {
  readonly model: Model;
  /** Which of the table's two columns names its operators. */
  readonly form: 'paddle' | 'pir';
  readonly target: ConversionChoices;
  openRankOf(operation: Operation): OpenRank;
  inferredShapeOf(id: ValueId): Wire['shape'];
  translate(graph: Graph): Node[];
  wireOf(id: ValueId): Wire;
  define(id: ValueId, wire: Wire): void;
}

/** A number stands for a constant of the type of the node's first input. */
type Operand = Wire | number | undefined;

/** The conversion of one operation: what it is given, and the nodes that it becomes. */
export class Step extends Arguments {
  nodes: Node[] = [];

  constructor(
    operation: Operation,
    row: RuleRow,
    slots: ReadonlyMap<string, readonly Wire[]>,
    /** The operation's results, as the program declares them. */
    readonly results: readonly Wire[],
    readonly program: Program,
  ) {
    super(operation, row, slots);
  }

  get opset(): number {
    return this.program.target.opset;
  }

  /** The operator that the row names. */
  get onnx(): string {
    return this.row.onnx ?? refuse('its row names no ONNX operator');
  }

  get resultType(): ElementType {
    return typeOf(this.results[0]);
  }

  /** Adds a node, and returns its result. */
  add(operator: string, operands: readonly Operand[], settings: OnnxAttributes = {}): Wire {
    return this.addWithResults(1, operator, operands, settings)[0];
  }

  addWithResults(
    count: number,
    operator: string,
    operands: readonly Operand[],
    settings: OnnxAttributes,
  ): Wire[] {
    const first = operands.find((each) => typeof each === 'object');
    const inputs = operands.map((each) =>
      typeof each === 'number' ? this.constant(each, typeOf(first)) : each,
    );
    const openRanks = passOnRanks(operator, inputs, settings);
    const outputs = range(0, count).map(() => ({
      type: resultTypeOf(operator, inputs),
      openRanks,
    }));
    this.nodes.push({ type: operator, inputs, outputs, settings });
    return outputs;
  }

  /** A scalar or a vector. */
  constant(
    values: number | bigint | readonly (number | bigint)[],
    type: ElementType = 'int64',
  ): Wire {
    if (!canStore(type)) return this.cast(this.constant(values, 'float64'), type);
    const shape = typeof values === 'object' ? [values.length] : [];
    const items = [values].flat().map((item) => (isFloat(type) ? item : toInteger(item)));
    const tensor = listedTensor({ name: '', elementType: type, shape, storage: '' }, items);
    return { type, shape, tensor };
  }

  cast(wire: Wire, type: ElementType): Wire {
    if (wire.type === type) return wire;
    const result = this.add('Cast', [wire], { to: elementTypeCode(type) });
    return Object.assign(result, { type, shape: wire.shape });
  }

  reshape(wire: Wire, sizes: readonly number[]): Wire {
    return this.add('Reshape', [wire, this.constant(sizes)]);
  }

  transpose(wire: Wire, perm: number[]): Wire {
    return this.add('Transpose', [wire], { perm });
  }

  concat(wires: readonly Wire[], axis = 0): Wire {
    if (wires.length === 0) refuse('it has nothing to join');
    return wires.length === 1 ? wires[0] : this.add('Concat', wires, { axis });
  }

  squeeze(wire: Wire, axes: readonly number[]): Wire {
    return axes.length > 0 ? this.add('Squeeze', [wire, this.constant(axes)]) : wire;
  }

  unsqueeze(wire: Wire, axes: readonly number[]): Wire {
    return axes.length > 0 ? this.add('Unsqueeze', [wire, this.constant(axes)]) : wire;
  }

  /** The part from `start` to before `end` along one axis. */
  part(wire: Wire, start: number, end: number, axis = 0): Wire {
    return this.add('Slice', [wire, ...[start, end, axis].map((each) => this.constant([each]))]);
  }

  /** The sizes of a tensor at run time, or those of a range of its axes. */
  sizes(wire: Wire, axes?: readonly [start: number, end: number]): Wire {
    const all = this.add('Shape', [wire]);
    return axes ? this.part(all, ...axes) : all;
  }

  /** A setting that may be computed at run time, as an int64 vector. */
  vector(name: string): Wire {
    if (!this.isComputed(name)) return this.constant(this.numbers(name));
    const parts = this.list(name).map((wire) => this.cast(wire, 'int64'));
    return this.concat(
      parts.map((part) => (part.shape?.length === 1 ? part : this.reshape(part, [-1]))),
    );
  }

  /** An argument as a scalar. */
  scalar(name: string, type: ElementType, usual?: number): Wire {
    if (!this.isComputed(name)) return this.constant(this.number(name, usual), type);
    return this.reshape(this.cast(this.input(name), type), []);
  }

  /** Before Paddle 2.5 a single number had one axis, so the declared rank decides. */
  asDeclared(wire: Wire, rank: number): Wire {
    return rank === 0 && this.results[0]?.shape?.length === 1 ? this.reshape(wire, [1]) : wire;
  }

  /** The same for a result that has `count` axes fewer than `input`, whose rank may stay open. */
  asDeclaredWithout(wire: Wire, input: Wire, count: number): Wire {
    const keepsAxes = input.shape !== undefined && input.shape.length > count;
    return keepsAxes ? wire : this.asDeclared(wire, rankOf(input) - count);
  }

  /** The nodes that `build` adds make a graph of their own. */
  body(inputs: readonly Wire[], build: () => readonly Wire[]): Body {
    const outer = this.nodes;
    const nodes = (this.nodes = []);
    // A graph's outputs must be results of its own nodes.
    const outputs = build().map((wire) => this.add('Identity', [wire]));
    this.nodes = outer;
    return { inputs, nodes, outputs };
  }
}

const RESULT_TYPES = byOperator<ElementType>({
  'ArgMax ArgMin Shape Size': 'int64',
  'Equal Less LessOrEqual Greater GreaterOrEqual': 'bool',
  ConstantOfShape: 'float32',
});

function resultTypeOf(operator: string, inputs: Node['inputs']): ElementType | undefined {
  const source = operator === 'Where' || operator === 'OneHot' ? inputs[2] : inputs[0];
  return RESULT_TYPES.get(operator) ?? source?.type;
}

/** These take only one rank. */
const FIXED_RANK = ['Conv', 'ConvTranspose', 'Transpose'];

/** The open ranks that a node's results depend on. Bodies declare theirs, so none passes those. */
function passOnRanks(
  operator: string,
  inputs: Node['inputs'],
  settings: OnnxAttributes,
): OpenRank[] {
  const bodies = Object.values(settings).filter(isBody);
  if (bodies.length > 0 || FIXED_RANK.includes(operator)) {
    [...inputs, ...bodies.flatMap(({ outputs }) => outputs)].forEach(relyOnRank);
    return [];
  }
  const sources = operator === 'Reshape' || operator === 'Flatten' ? inputs.slice(1) : inputs;
  const ranks = new Set(sources.flatMap((wire) => wire?.openRanks ?? []));
  return [...ranks].filter(({ isReliedOn }) => !isReliedOn);
}

const MAX_INT64 = 2n ** 63n - 1n;

function toInteger(item: number | bigint): bigint {
  if (typeof item === 'bigint') return item;
  if (!Number.isInteger(item)) refuse(`it applies ${item} to integers`);
  // As a double, the largest int64 is rounded up to one that is too large.
  return item >= 2 ** 63 ? MAX_INT64 : BigInt(item);
}
