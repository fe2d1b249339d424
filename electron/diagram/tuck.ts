import type { Tucked } from '../contract/picture/picture';
import type { View } from '../contract/picture/view';
import type { Captures } from '../model/captures';
import { NONE, type Model, type Operation, type OperationId, type Value } from '../model/model';
import { Flood } from './flood';
import { findPairs } from './quantization';

/** Why an operation has no box of its own, if it has none. */
export const Tuck = {
  drawn: 0,
  constant: 1,
  shapeArithmetic: 2,
  quantization: 3,
  terminal: 4,
} as const;

/** How many conversions a weight is followed through. */
const LONGEST_CONVERSION = 6;

/**
 * Tells the operations that work on data from those that only prepare their arguments: constants,
 * and arithmetic on shapes and weights. The latter are tucked into the boxes that use them, and
 * pairs of Quantize and Dequantize into their edges.
 */
export class Tucking {
  readonly flood: Flood;
  private readonly handlesData: Uint8Array;
  /** With nothing asked to be shown. */
  readonly usual: Uint8Array;

  constructor(
    private readonly model: Model,
    captures: Captures,
  ) {
    this.flood = new Flood(model, captures);
    this.handlesData = this.findDataOperations();
    this.usual = this.tuckWhatServesData();
    this.tuckQuantization();
    this.tuckTerminals();
  }

  /** A `Tuck` for each operation. */
  forView({ showsConstants, showsShapeArithmetic, showsQuantization, revealed }: View): Uint8Array {
    const { operations } = this.model;
    const tucks = this.usual.slice();
    const tuckedAs = (tuck: number): OperationId[] =>
      [...tucks.keys()].filter((id) => tucks[id] === tuck);
    for (const id of showsShapeArithmetic ? tuckedAs(Tuck.shapeArithmetic) : [])
      tucks[id] = Tuck.drawn;

    // An operation that is asked for comes with all that joins it to the rest of the picture.
    const asked = revealed.filter((id) => id < operations.length);
    const shown = showsQuantization ? asked.concat(tuckedAs(Tuck.quantization)) : asked;
    for (const id of shown) tucks[id] = Tuck.drawn;
    this.flood.downstream(shown, (id) => {
      const isNew = drawIfJoining(id, tucks);
      if (isNew) shown.push(id);
      return isNew;
    });
    this.flood.upstream(shown, (id) => drawIfJoining(id, tucks));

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

  private findDataOperations(): Uint8Array {
    const { operations, values } = this.model;
    const handlesData = new Uint8Array(operations.length);
    const enters = (id: OperationId): boolean => {
      if (handlesData[id] || operations[id].operator.trait === 'reads-shape') return false;
      handlesData[id] = 1;
      return true;
    };
    const seeds = operations.filter(makesData).map(({ id }) => id);
    const fed = values
      .filter(({ origin }) => origin === 'input' || origin === 'undefined')
      .flatMap(({ users }) => users);
    this.flood.downstream(seeds.concat(fed).filter(enters), enters);
    const lookups = operations.filter((each) => !handlesData[each.id] && this.looksUp(each));
    this.flood.downstream(lookups.map(({ id }) => id).filter(enters), enters);
    return handlesData;
  }

  /** Takes rows of a stored table by the size of the data, as a position embedding does. */
  private looksUp({ id, operator, inputs }: Operation): boolean {
    const table = operator.kind === 'indexing' ? this.model.values[inputs[0]]?.tensor : undefined;
    if (table?.shape.length !== 2 || !table.elementType?.includes('float')) return false;
    const seen = new Set<OperationId>();
    let isMeasured = false;
    this.flood.upstream([id], (each) => {
      isMeasured ||= this.model.operations[each].operator.trait === 'reads-shape';
      return !isMeasured && !seen.has(each) && Boolean(seen.add(each));
    });
    return isMeasured;
  }

  private tuckWhatServesData(): Uint8Array {
    const { operations, graphs, values } = this.model;
    const { handlesData, flood } = this;
    const tucks = new Uint8Array(operations.length);
    const all = [...handlesData.keys()];
    const data = all.filter((id) => handlesData[id]);
    flood.upstream(data, (id) => {
      if (handlesData[id] || tucks[id] !== Tuck.drawn) return false;
      tucks[id] = Tuck.shapeArithmetic;
      return true;
    });
    for (const operation of operations) {
      if (operation.operator.trait !== 'constant') continue;
      // Without a user to take over its control edges, they need a box to end at.
      const isOnlyAnEnd = hasControlEdges(operation) && this.usersOf(operation).length === 0;
      if (!isOnlyAnEnd) tucks[operation.id] = Tuck.constant;
    }

    // What gives an output or leads nowhere has no box to be tucked into. It is drawn, and so are
    // the helpers that it reads, so that none floats without an input.
    const givers = new Set(
      graphs.flatMap(({ outputs }) => outputs.map((id) => values[id].producer)),
    );
    const exposed = all.filter(
      (id) => !handlesData[id] && (tucks[id] === Tuck.drawn || givers.has(id)),
    );
    for (const id of exposed) tucks[id] = Tuck.drawn;
    flood.upstream(exposed, (id) => drawIfJoining(id, tucks));

    // A slice of the data that is taken only for its shape is shape arithmetic too.
    const measures = (id: OperationId): boolean => !handlesData[id] && tucks[id] !== Tuck.drawn;
    data.forEach((id) => {
      const {
        operator: { kind },
        waiters,
      } = operations[id];
      if ((kind !== 'indexing' && kind !== 'reshaping') || waiters.length > 0) return;
      const users = this.usersOf(operations[id]);
      if (users.length > 0 && users.every(measures) && !givers.has(id))
        tucks[id] = Tuck.shapeArithmetic;
    });
    return tucks;
  }

  private tuckQuantization(): void {
    const { model, usual, handlesData } = this;
    const candidates = model.operations.filter(({ operator }) => operator.kind === 'quantization');
    for (const { id } of candidates) {
      if (usual[id] === Tuck.shapeArithmetic) usual[id] = Tuck.quantization;
    }
    const isInline = (id: number): boolean => id === NONE || this.isInline(model.values[id], usual);
    const pairable = candidates.filter(({ waiters }) => waiters.length === 0);
    for (const id of findPairs(model, pairable, isInline)) {
      if (handlesData[id]) usual[id] = Tuck.quantization;
    }
  }

  /** The boxes of inputs and outputs say all that these would, unless they have control edges. */
  private tuckTerminals(): void {
    for (const operation of this.model.operations) {
      const { id, operator, inputs } = operation;
      const marksSome = operator.trait === 'terminal' && inputs.some((input) => input !== NONE);
      const isFormality =
        operator.trait === 'closing' || (marksSome && !hasControlEdges(operation));
      if (isFormality) this.usual[id] = Tuck.terminal;
    }
  }

  private usersOf({ outputs }: Operation): readonly OperationId[] {
    const users = (id: number): readonly OperationId[] => this.model.values[id]?.users ?? [];
    return outputs.length === 1 ? users(outputs[0]) : outputs.flatMap(users);
  }
}

function hasControlEdges({ controlInputs, waiters }: Operation): boolean {
  return controlInputs.length > 0 || waiters.length > 0;
}

function makesData({ operator: { trait }, inputs, subgraphs }: Operation): boolean {
  if (trait === 'random' || subgraphs.length > 0) return true;
  return trait !== 'constant' && inputs.every((input) => input === NONE);
}

/** Draws an operation that lies between others, if it is hidden. Constants stay where they are. */
function drawIfJoining(id: OperationId, tucks: Uint8Array): boolean {
  if (tucks[id] !== Tuck.shapeArithmetic && tucks[id] !== Tuck.quantization) return false;
  tucks[id] = Tuck.drawn;
  return true;
}

export function countTucked(operations: readonly OperationId[], tucks: Uint8Array): Tucked {
  const counts = Object.values(Tuck).map(() => 0);
  for (const id of operations) counts[tucks[id]]++;
  return {
    constants: counts[Tuck.constant],
    shapeArithmetic: counts[Tuck.shapeArithmetic],
    quantization: counts[Tuck.quantization],
    terminals: counts[Tuck.terminal],
  };
}
