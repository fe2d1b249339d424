import type { View } from '../contract/picture/view';
import type { Captures } from '../model/captures';
import { NONE, type Model, type Operation, type OperationId, type Value } from '../model/model';
import { findPairs } from './quantization';

/** Why an operation has no box of its own, if it has none. */
export const Tuck = { drawn: 0, constant: 1, shapeArithmetic: 2, quantization: 3 } as const;

/** How many conversions a weight is followed through. */
const LONGEST_CONVERSION = 6;

/**
 * Tells the operations that work on data from those that only prepare their arguments: constants,
 * and arithmetic on shapes and weights. The latter are tucked into the boxes that use them, and
 * pairs of Quantize and Dequantize into their edges.
 */
export class Tucking {
  private readonly handlesData: Uint8Array;
  /** With nothing asked to be shown. */
  readonly usual: Uint8Array;

  constructor(
    private readonly model: Model,
    private readonly captures: Captures,
  ) {
    this.handlesData = this.findDataOperations();
    this.usual = this.tuckWhatServesData();
    this.tuckQuantization();
  }

  /** A `Tuck` for each operation. */
  forView({ showsConstants, showsShapeArithmetic, showsQuantization, revealed }: View): Uint8Array {
    const { operations } = this.model;
    const tucks = this.usual.slice();
    const tuckedAs = (tuck: number): OperationId[] =>
      [...tucks.keys()].filter((id) => tucks[id] === tuck);
    if (showsShapeArithmetic)
      for (const id of tuckedAs(Tuck.shapeArithmetic)) tucks[id] = Tuck.drawn;

    // An operation that is asked for comes with all that joins it to the rest of the picture.
    const asked = revealed.filter((id) => id < operations.length);
    const shown = showsQuantization ? asked.concat(tuckedAs(Tuck.quantization)) : asked;
    const joins = (id: OperationId): boolean => this.isJoining(id, tucks);
    const downstream = this.spread(shown, (each) => this.usersOf(each), joins);
    this.drawWithSources(downstream, tucks);

    for (const id of showsConstants ? tuckedAs(Tuck.constant) : []) {
      const users = this.usersOf(operations[id]);
      const wouldFloat = users.length > 0 && users.every((user) => tucks[user] !== Tuck.drawn);
      if (!wouldFloat) tucks[id] = Tuck.drawn;
    }
    return tucks;
  }

  /** Such a value is written inside the box that uses it, and has no edge. */
  isInline(value: Value, tucks: Uint8Array): boolean {
    const { producer, origin } = this.beforeQuantization(value, tucks);
    return producer === NONE ? origin !== 'input' : tucks[producer] !== Tuck.drawn;
  }

  /** The data that went into the tucked pair which gives a value; else that value itself. */
  beforeQuantization(value: Value, tucks: Uint8Array): Value {
    let data = value;
    while (this.isBypassed(data.producer, tucks)) {
      data = this.model.values[this.model.operations[data.producer].inputs[0]];
    }
    return data;
  }

  usersPastQuantization({ users }: Value, tucks: Uint8Array): OperationId[] {
    const { operations, values } = this.model;
    return users.flatMap((id) =>
      this.isBypassed(id, tucks)
        ? this.usersPastQuantization(values[operations[id].outputs[0]], tucks)
        : id,
    );
  }

  /** The stored value that a value is, or is only converted or reshaped from. */
  weightBehind(converted: Value): Value | undefined {
    let value: Value | undefined = converted;
    for (let step = 0; value && !value.tensor; step++) {
      if (value.producer === NONE || this.handlesData[value.producer]) return undefined;
      const { operator, inputs }: Operation = this.model.operations[value.producer];
      const rearranges = operator.kind === 'reshaping' && operator.trait !== 'reads-shape';
      const converts = operator.kind === 'quantization' || operator.trait === 'converts';
      if (step === LONGEST_CONVERSION || !(rearranges || converts)) return undefined;
      value = this.model.values[inputs[0]];
    }
    return value;
  }

  private isBypassed(id: OperationId, tucks: Uint8Array): boolean {
    return id !== NONE && tucks[id] === Tuck.quantization && this.handlesData[id] === 1;
  }

  private isJoining(id: OperationId, tucks: Uint8Array): boolean {
    return tucks[id] === Tuck.shapeArithmetic || tucks[id] === Tuck.quantization;
  }

  private findDataOperations(): Uint8Array {
    const { operations, values } = this.model;
    const isSource = ({ operator, inputs, subgraphs }: Operation): boolean =>
      operator.trait === 'random' ||
      subgraphs.length > 0 ||
      (operator.trait !== 'constant' && inputs.every((input) => input === NONE));
    const readsData = (id: OperationId): boolean => operations[id].operator.trait !== 'reads-shape';

    const fed = values
      .filter(({ origin }) => origin === 'input' || origin === 'undefined')
      .flatMap(({ users }) => users.filter(readsData));
    const sources = operations.filter(isSource).map(({ id }) => id);
    const handlesData = new Uint8Array(operations.length);
    for (const id of this.spread([...fed, ...sources], (each) => this.usersOf(each), readsData)) {
      handlesData[id] = 1;
    }
    return handlesData;
  }

  private tuckWhatServesData(): Uint8Array {
    const { operations, graphs, values } = this.model;
    const { handlesData } = this;
    const tucks = new Uint8Array(operations.length);
    const dataOperations = operations.filter(({ id }) => handlesData[id]).map(({ id }) => id);
    const isHelper = (id: OperationId): boolean => !handlesData[id];
    for (const id of this.spread(dataOperations, (each) => this.producersOf(each), isHelper)) {
      if (isHelper(id)) tucks[id] = Tuck.shapeArithmetic;
    }
    for (const { id, operator } of operations) {
      if (operator.trait === 'constant') tucks[id] = Tuck.constant;
    }

    // What gives an output or leads nowhere has no box to be tucked into.
    const givers = graphs.flatMap(({ outputs }) => outputs.map((id) => values[id].producer));
    const deadEnds = operations.filter(({ id }) => tucks[id] === Tuck.drawn).map(({ id }) => id);
    const exposed = [...givers, ...deadEnds].filter((id) => id !== NONE && isHelper(id));
    this.drawWithSources(exposed, tucks);

    // A slice of the data that is taken only for its shape is shape arithmetic too.
    const isGiver = new Set(givers);
    for (const id of dataOperations) {
      const { kind } = operations[id].operator;
      if ((kind !== 'indexing' && kind !== 'reshaping') || isGiver.has(id)) continue;
      const users = this.usersOf(operations[id]);
      const isMeasured = (user: OperationId): boolean =>
        isHelper(user) && tucks[user] !== Tuck.drawn;
      if (users.length > 0 && users.every(isMeasured)) tucks[id] = Tuck.shapeArithmetic;
    }
    return tucks;
  }

  private tuckQuantization(): void {
    const { model, usual, handlesData } = this;
    const isInline = (id: number): boolean => id === NONE || this.isInline(model.values[id], usual);
    for (const { id, operator } of model.operations) {
      const isOnWeight = operator.kind === 'quantization' && usual[id] === Tuck.shapeArithmetic;
      if (isOnWeight) usual[id] = Tuck.quantization;
    }
    for (const id of findPairs(model, isInline)) if (handlesData[id]) usual[id] = Tuck.quantization;
  }

  /** Draws helpers, and the helpers that they read from, so that none floats without an input. */
  private drawWithSources(helpers: readonly OperationId[], tucks: Uint8Array): void {
    const joins = (id: OperationId): boolean => this.isJoining(id, tucks);
    for (const id of this.spread(helpers, (each) => this.producersOf(each), joins)) {
      tucks[id] = Tuck.drawn;
    }
  }

  /** The seeds, and all that can be reached from them through operations that are admitted. */
  private spread(
    seeds: readonly OperationId[],
    next: (operation: Operation) => readonly OperationId[],
    admits: (id: OperationId) => boolean,
  ): OperationId[] {
    const isReached = new Uint8Array(seeds.length > 0 ? this.model.operations.length : 0);
    const reached: OperationId[] = [];
    const reach = (id: OperationId): void => {
      if (!isReached[id]) reached.push(id);
      isReached[id] = 1;
    };
    seeds.forEach(reach);
    for (const id of reached) {
      for (const neighbour of next(this.model.operations[id])) {
        if (neighbour !== NONE && admits(neighbour)) reach(neighbour);
      }
    }
    return reached;
  }

  private usersOf({ outputs }: Operation): readonly OperationId[] {
    const users = (id: number): OperationId[] => this.model.values[id]?.users ?? [];
    return outputs.length === 1 ? users(outputs[0]) : outputs.flatMap(users);
  }

  private producersOf(operation: Operation): OperationId[] {
    const read = this.captures.allReadBy(operation);
    return read.map((id) => (id === NONE ? NONE : this.model.values[id].producer));
  }
}
