// Which operations have boxes. Constants, and arithmetic on shapes and weights, only prepare the
// arguments of others and are hidden in those boxes; pairs of Quantize and Dequantize, in their edges.
import { indexesOf } from '../contract/lists';
import type { View } from '../contract/picture/view';
import { allReadBy } from '../model/captures';
import { addTo } from '../model/group-by';
import { NONE, type Model, type OperationId, type ValueId } from '../model/model';
import { Traversal } from '../model/traversal';

/** Why an operation has no box of its own, if it has none. */
export const Hidden = {
  no: 0,
  constant: 1,
  shapeArithmetic: 2,
  quantization: 3,
  terminal: 4,
} as const;

/** How many conversions a weight is followed through. */
const MAX_CONVERSIONS = 6;

export type Shown = Pick<
  View,
  'showsConstants' | 'showsShapeArithmetic' | 'showsQuantization' | 'revealed'
>;

export class Visibility {
  constructor(
    private readonly model: Model,
    /** 1 for each operation that works on data. */
    private readonly handlesData: Uint8Array,
    /** A `Hidden` for each operation. */
    readonly hidden: Uint8Array,
    /** The operations that are drawn here, and hidden by default. */
    readonly extras: readonly OperationId[] = [],
  ) {}

  isDrawn(id: OperationId): boolean {
    return this.hidden[id] === Hidden.no;
  }

  /** This default with what a view asks to see. */
  showing({
    showsConstants,
    showsShapeArithmetic,
    showsQuantization,
    revealed,
  }: Shown): Visibility {
    if (!showsConstants && !showsShapeArithmetic && !showsQuantization && revealed.length === 0)
      return this;
    const { model } = this;
    const hidden = this.hidden.slice();
    const extras: OperationId[] = [];
    const draw = (id: OperationId): void => {
      if (hidden[id] !== Hidden.no) extras.push(id);
      hidden[id] = Hidden.no;
    };
    const drawIfJoining = (id: OperationId): boolean => {
      if (!isJoining(hidden[id])) return false;
      draw(id);
      return true;
    };
    if (showsShapeArithmetic) indexesOf(hidden, Hidden.shapeArithmetic).forEach(draw);

    // An operation that is asked for comes with all that joins it to the rest of the picture.
    const traversal = new Traversal(model);
    const asked = revealed
      .filter((id) => id < hidden.length)
      .concat(showsQuantization ? indexesOf(hidden, Hidden.quantization) : []);
    asked.forEach(draw);
    const firstJoining = extras.length;
    for (const id of asked) traversal.downstream(id, drawIfJoining);
    for (const id of asked.concat(extras.slice(firstJoining)))
      traversal.upstream(id, drawIfJoining);

    for (const id of showsConstants ? indexesOf(hidden, Hidden.constant) : []) {
      const users = usersOfResults(model, id);
      if (users.length === 0 || users.some((user) => hidden[user] === Hidden.no)) draw(id);
    }
    return new Visibility(model, this.handlesData, hidden, extras);
  }

  /** Whether a value is written inside the box that uses it, and has no edge. */
  isInline(value: ValueId): boolean {
    const { columns } = this.model;
    const data = this.beforeQuantization(value);
    const producer = columns.producer[data];
    return producer === NONE ? columns.originOf(data) !== 'input' : !this.isDrawn(producer);
  }

  /** The data that went into the hidden pair which gives a value; else that value itself. */
  beforeQuantization(value: ValueId): ValueId {
    const { producer, inputs } = this.model.columns;
    let data = value;
    while (this.isBypassed(producer[data])) data = inputs.firstOf(producer[data]);
    return data;
  }

  usersPastQuantization(value: ValueId): OperationId[] {
    const { users, outputs } = this.model.columns;
    return users
      .of(value)
      .flatMap((id) =>
        this.isBypassed(id) ? this.usersPastQuantization(outputs.firstOf(id)) : id,
      );
  }

  /** The stored value that a value is, or is only converted or reshaped from; else `NONE`. */
  weightBehind(converted: ValueId): ValueId {
    const { columns } = this.model;
    let value = converted;
    for (let step = 0; value !== NONE && !columns.hasData(value); step++) {
      const producer = columns.producer[value];
      if (producer === NONE || this.handlesData[producer]) return NONE;
      const { kind, trait } = columns.operatorOf(producer);
      const rearranges = kind === 'reshaping' && trait !== 'reads-shape';
      const converts = kind === 'quantization' || trait === 'converts';
      if (step === MAX_CONVERSIONS || !(rearranges || converts)) return NONE;
      value = columns.inputs.firstOf(producer);
    }
    return value;
  }

  /** The control dependencies among drawn operations. A hidden one hands its own on. */
  controlDependencies(): Map<OperationId, OperationId[]> {
    const { model } = this;
    const dependencies = new Map<OperationId, OperationId[]>();
    for (const { id: awaited, controlUsers } of model.columns.controlUsers.isEmpty
      ? []
      : model.operations) {
      if (controlUsers.length === 0 || !this.isDrawn(awaited)) continue;
      // A set's iterator also visits what is added on the way.
      const reached = new Set(controlUsers);
      for (const id of reached) {
        if (!this.isDrawn(id)) {
          for (const next of [...usersOfResults(model, id), ...model.operations[id].controlUsers])
            reached.add(next);
        } else addTo(dependencies, id, awaited);
      }
    }
    return dependencies;
  }

  /** Whether an operation's subgraph works only on sizes and constants, as one for rotary angles does. */
  runsBesideData(id: OperationId): boolean {
    const operation = this.model.operations[id];
    const reads = allReadBy(this.model, operation).filter((value) => value !== NONE);
    return (
      operation.subgraphs.length === 1 &&
      reads.length > 0 &&
      reads.every((value) => this.isInline(value))
    );
  }

  private isBypassed(id: OperationId): boolean {
    if (id === NONE || this.hidden[id] === Hidden.no || this.handlesData[id] !== 1) return false;
    const isCast =
      this.hidden[id] === Hidden.shapeArithmetic &&
      this.model.columns.operatorOf(id).trait === 'converts';
    return isCast || this.hidden[id] === Hidden.quantization;
  }
}

/** Whether a hidden operation may lie between others. Constants stay where they are. */
export function isJoining(reason: number): boolean {
  return reason === Hidden.shapeArithmetic || reason === Hidden.quantization;
}

export function usersOfResults({ columns }: Model, id: OperationId): readonly OperationId[] {
  const usersOf = (value: ValueId): readonly OperationId[] =>
    value === NONE ? [] : columns.users.of(value);
  const results = columns.outputs.of(id);
  return results.length === 1 ? usersOf(results[0]) : results.flatMap(usersOf);
}
