import { NOTES, ROWS } from '#generated/paddle-to-onnx.js';
import type { ConversionChoices } from '../../contract/saving';
import { entryOfOperator } from '../../formats/paddle/pir/operators';
import { lazily } from '../../model/memoize';
import { NONE } from '../../model/model';
import type { Graph, Model, Operation, OperationId, ValueId } from '../../model/model';
import type { ConversionStatus } from './conversion';
import { inferSizes } from './inferred-sizes';
import { UnsupportedError, refuse, wireFor } from './nodes';
import type { Node, OnnxAttribute, OpenRank, Wire } from './nodes';
import { bareSlot, type AttributeRow, type RuleRow } from './row';
import { Step, type Program, type Results, type RowWithRule } from './step';

const DROPPED: ConversionStatus = { kind: 'dropped' };
const MAIN_SLOTS = ['Out', 'Output', 'Y'];

/** Turns operations into nodes, row by row, and notes what became of each. */
export class Translator implements Program {
  readonly statuses: ConversionStatus[];
  /** One wire for a tensor, several for one of PIR's lists. */
  readonly wires = new Map<ValueId, readonly Wire[]>();
  private readonly rows = new Map<string, RowWithRule>();
  private readonly inferred = lazily(() => inferSizes(this.model, this.target.anySize));

  constructor(
    readonly model: Model,
    readonly form: Program['form'],
    readonly target: ConversionChoices,
    /** Filled while it translates, and given to a second translation if one is relied on. */
    readonly openRanks = new Map<OperationId, OpenRank>(),
  ) {
    this.statuses = model.operations.map(() => DROPPED);
    for (const row of ROWS) {
      for (const name of row[form] ?? []) this.rows.set(name, row);
    }
  }

  /** Goes on after an operation that cannot be converted, so that all of them are found. */
  translate({ operations }: Graph): Node[] {
    return operations.flatMap((id) => {
      const operation = this.model.operations[id];
      try {
        const nodes = this.translateOperation(operation);
        for (const rank of this.openRanks.values())
          if (rank.isReliedOn) rank.neededBy ??= operation;
        const counterpart = nodes.map(({ type }) => type).join(', ');
        if (counterpart) this.statuses[id] = { kind: 'converted', counterpart };
        return nodes;
      } catch (error) {
        if (!(error instanceof UnsupportedError)) throw error;
        this.statuses[id] = { kind: 'unconvertible', reason: error.message };
        for (const graph of operation.subgraphs) this.translate(this.model.graphs[graph]);
        return [];
      }
    });
  }

  openRankOf({ id }: Operation): OpenRank {
    const rank = this.openRanks.get(id) ?? { isReliedOn: false };
    this.openRanks.set(id, rank);
    return rank;
  }

  inferredShapeOf(id: ValueId): Wire['shape'] {
    return this.inferred()(id);
  }

  wireOf(id: ValueId): Wire {
    return this.wiresOf(id)[0];
  }

  /** Lets a wire stand for a value. A new wire takes on what the program declares of that. */
  define(id: ValueId, wire: Wire): void {
    if (wire.name === undefined) {
      const { name, type, shape } = this.declared(id);
      Object.assign(wire, { name, type: wire.type ?? type, shape: shape ?? wire.shape });
    }
    this.wires.set(id, [wire]);
  }

  private wiresOf(id: ValueId): readonly Wire[] {
    const wires = this.wires.get(id) ?? [this.declared(id)];
    this.wires.set(id, wires);
    return wires;
  }

  private declared(id: ValueId): Wire {
    return id === NONE ? {} : wireFor(this.model.values[id], this.target.anySize);
  }

  private translateOperation(operation: Operation): Node[] {
    const row = this.rowOf(operation);
    this.checkInputs(operation);
    if (row.drop) return [];

    const ids = this.resultsOf(operation, row);
    const declared = ids.map((id) => this.declared(id));
    const step = new Step(operation, row, this.slotsOf(operation, row), declared, this);
    const results = [(row.function ?? plain)(step)].flat();
    step.checkAllTaken(NOTES);
    this.defineResults(operation, ids, results);
    return step.nodes;
  }

  private rowOf({ operator }: Operation): RowWithRule {
    const row = this.rows.get(this.form === 'pir' ? entryOfOperator(operator) : operator.name);
    if (!row) refuse('no counterpart of this operator is known');
    if (row.refuse) refuse(row.refuse);
    if (row.since && this.target.opset < row.since) refuse(`it needs opset ${row.since} or later`);
    return row;
  }

  private checkInputs({ id, graph, operator, inputs }: Operation): void {
    const values = inputs.flatMap((input) => this.model.values[input] ?? []);
    const lost = values.find(({ origin }) => origin === 'undefined');
    if (lost) refuse(`nothing defines its input “${lost.name}”`);

    // The underscore of `batch_norm_` is about its statistics, which inference leaves alone.
    const isInPlace = operator.name.endsWith('_') && !operator.name.endsWith('batch_norm_');
    const changed = isInPlace ? values.at(0) : undefined;
    if (changed && (changed.graph !== graph || changed.users.some((user) => user > id))) {
      refuse('it overwrites a value that is still in use');
    }
  }

  private slotsOf({ inputs, inputNames }: Operation, row: RuleRow): Map<string, Wire[]> {
    const slots = new Map<string, Wire[]>();
    const names = row.inputs ?? ['X'];
    const rest = names.find((name) => name !== bareSlot(name));
    inputs.forEach((id, i) => {
      if (id === NONE) return;
      const slot = bareSlot(inputNames?.[i] ?? names[i] ?? rest ?? `${i}`);
      slots.set(slot, [...(slots.get(slot) ?? []), ...this.wiresOf(id)]);
    });
    return slots;
  }

  /** The values that a rule's results stand for. PIR lists them in that order already. */
  private resultsOf({ operator, outputs, subgraphs }: Operation, row: RuleRow): readonly ValueId[] {
    if (this.form === 'pir' || subgraphs.length > 0) return outputs;
    const inSlots = (slots: readonly string[]): ValueId[] => {
      const ids = outputs.filter((_, i) => slots.includes(bareSlot(operator.outputs[i].name)));
      return ids.length > 0 ? ids : [NONE];
    };
    return row.outputs?.flatMap((slot) => inSlots([slot])) ?? inSlots(MAIN_SLOTS);
  }

  private defineResults({ outputs }: Operation, ids: readonly ValueId[], results: Results): void {
    const rest = [...results];
    const defined = new Set<ValueId>();
    for (const id of ids) {
      // One of PIR's lists takes all that is left.
      const isList = this.form === 'pir' && this.model.values[id].type?.kind === 'sequence';
      const wires = rest.splice(0, isList ? rest.length : 1).filter((wire) => wire !== undefined);
      if (id === NONE || wires.length === 0) continue;
      if (isList) this.wires.set(id, wires);
      else this.define(id, wires[0]);
      defined.add(id);
    }
    const missed = outputs.find((id) => !defined.has(id) && this.isRead(id));
    if (missed === undefined) return;
    refuse(`its result “${this.model.values[missed].name}” has no counterpart`);
  }

  private isRead(id: ValueId): boolean {
    const { users, graph } = this.model.values[id];
    return users.length > 0 || this.model.graphs[graph].outputs.includes(id);
  }
}

/** The rule of a row without a function: one node, with the same inputs and renamed attributes. */
function plain(step: Step): Wire {
  const { inputs = ['X'], attributes = {} } = step.row;
  const operands = inputs.flatMap((slot) =>
    slot === bareSlot(slot) ? step.input(slot) : step.list(bareSlot(slot)),
  );
  const settings = Object.entries(attributes).map(
    ([name, row]) => [name, settingOf(step, row)] as const,
  );
  return step.add(step.onnx, operands, Object.fromEntries(settings));
}

function settingOf(step: Step, { from, type, default: usual }: AttributeRow): OnnxAttribute {
  switch (type) {
    case 'string':
      return step.text(from);
    case 'ints':
      return step.numbers(from);
    case 'int':
      return step.number(from, usual);
    case 'float':
      return { float: step.number(from, usual) };
  }
}
