import type { View } from '../contract/picture/view';
import type { Captures } from '../model/captures';
import { NONE, type Model, type Operation, type OperationId } from '../model/model';

/** Why an operation has no box of its own, if it has none. */
export const Tuck = { drawn: 0, constant: 1, shapeArithmetic: 2 } as const;

/**
 * Tells the operations that work on data from those that only prepare their arguments: constants,
 * and arithmetic on shapes and weights. The latter are tucked into the boxes that use them.
 */
export class Tucking {
  private readonly handlesData: Uint8Array;
  /** With nothing asked to be shown. */
  private readonly usual: Uint8Array;

  constructor(
    private readonly model: Model,
    private readonly captures: Captures,
  ) {
    this.handlesData = this.findDataOperations();
    this.usual = this.tuckWhatServesData();
  }

  /** A `Tuck` for each operation. */
  forView({ showsConstants, showsShapeArithmetic, revealed }: View): Uint8Array {
    const tucks = this.usual.map((tuck) => {
      const isShown = tuck === Tuck.constant ? showsConstants : showsShapeArithmetic;
      return isShown ? Tuck.drawn : tuck;
    });
    // A revealed operation comes with all that joins it to the rest of the picture.
    const isHidden = (id: OperationId): boolean => tucks[id] === Tuck.shapeArithmetic;
    const downstream = this.spread(revealed, (each) => this.usersOf(each), isHidden);
    this.drawWithSources(downstream, tucks);
    return tucks;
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
    return tucks;
  }

  /** Draws helpers, and the helpers that they read from, so that none floats without an input. */
  private drawWithSources(helpers: readonly OperationId[], tucks: Uint8Array): void {
    const isHidden = (id: OperationId): boolean => tucks[id] === Tuck.shapeArithmetic;
    for (const id of this.spread(helpers, (each) => this.producersOf(each), isHidden)) {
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
