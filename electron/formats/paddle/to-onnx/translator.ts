import { ROWS } from '#generated/paddle-to-onnx.js';
import type { Verdict } from '../../../model/conversion';
import { NONE, type Graph, type Model, type Operation, type ValueId } from '../../../model/model';
import { entryOfOperator } from '../pir/operators';
import { wireFor, type Node, type Setting, type Wire } from './nodes';
import { Unconvertible, refuse, type Row } from './row';
import { Step } from './step';

/** The table's two columns of operator names. */
export type Form = 'paddle' | 'pir';

const DROPPED: Verdict = { kind: 'dropped' };
const MAIN_SLOTS = ['Out', 'Output', 'Y'];

/** Turns operations into nodes, row by row, and notes what became of each. */
export class Translator {
  readonly verdicts: Verdict[];
  private readonly rows: ReadonlyMap<string, Row>;
  /** One wire for a tensor, several for one of PIR's lists. */
  private readonly wires = new Map<ValueId, readonly Wire[]>();

  constructor(
    readonly model: Model,
    readonly form: Form,
    readonly opset: number,
  ) {
    this.verdicts = model.operations.map(() => DROPPED);
    this.rows = new Map(
      ROWS.flatMap((row) => row[form]?.map((name) => [name, row] as const) ?? []),
    );
  }

  /** Goes on after an operation that cannot be converted, so that all of them are found. */
  translate({ operations }: Graph): Node[] {
    return operations.flatMap((id) => {
      const operation = this.model.operations[id];
      try {
        const nodes = this.translateOperation(operation);
        const counterpart = nodes.map(({ type }) => type).join(', ');
        if (counterpart) this.verdicts[id] = { kind: 'converted', counterpart };
        return nodes;
      } catch (error) {
        if (!(error instanceof Unconvertible)) throw error;
        this.verdicts[id] = { kind: 'unconvertible', reason: error.message };
        for (const graph of operation.subgraphs) this.translate(this.model.graphs[graph]);
        return [];
      }
    });
  }

  wireOf(id: ValueId): Wire {
    return this.wiresOf(id)[0];
  }

  private wiresOf(id: ValueId): readonly Wire[] {
    const wires = this.wires.get(id) ?? [wireFor(this.model.values[id])];
    this.wires.set(id, wires);
    return wires;
  }

  private translateOperation(operation: Operation): Node[] {
    const { operator, inputs, outputs } = operation;
    const row = this.rows.get(this.form === 'pir' ? entryOfOperator(operator) : operator.name);
    if (!row) refuse('no counterpart of this operator is known');
    if (row.refuse) refuse(row.refuse);
    if (row.since && this.opset < row.since) refuse(`it needs opset ${row.since} or later`);
    const lost = inputs.find((id) => this.model.values[id]?.origin === 'undefined');
    if (lost !== undefined) refuse(`nothing defines its input “${this.model.values[lost].name}”`);
    if (row.drop) return [];

    const ids = this.resultsOf(operation, row);
    const declared = ids.map((id) => (id === NONE ? {} : wireFor(this.model.values[id])));
    const step = new Step(operation, row, this.slotsOf(operation, row), declared, this);
    const results = [(row.function ?? plain)(step)].flat();
    step.checkAllTaken();

    const given = ids.slice(0, results.length);
    const missed = outputs.find((id) => !given.includes(id) && this.isRead(id));
    if (missed !== undefined)
      refuse(`its result “${this.model.values[missed].name}” has no counterpart`);
    given.forEach((id, i) => {
      if (id === NONE) return;
      const isList = this.form === 'pir' && !declared[i].shape && outputs.length === 1;
      this.wires.set(id, isList ? results : [adopt(results[i], declared[i])]);
    });
    return step.nodes;
  }

  private slotsOf({ inputs, inputNames }: Operation, row: Row): Map<string, Wire[]> {
    const slots = new Map<string, Wire[]>();
    const names = row.inputs ?? ['X'];
    const rest = names.at(-1)?.endsWith('...') ? names.at(-1) : undefined;
    inputs.forEach((id, i) => {
      if (id === NONE) return;
      const slot = bareSlot(inputNames?.[i] ?? names[i] ?? rest ?? `${i}`);
      slots.set(slot, [...(slots.get(slot) ?? []), ...this.wiresOf(id)]);
    });
    return slots;
  }

  /** The values that a rule's results stand for. PIR lists them in that order already. */
  private resultsOf({ operator, outputs, subgraphs }: Operation, row: Row): readonly ValueId[] {
    if (this.form === 'pir' || subgraphs.length > 0) return outputs;
    const inSlots = (slots: readonly string[]): ValueId[] =>
      outputs.filter((_, i) => slots.includes(bareSlot(operator.outputs[i].name)));
    return row.outputs?.map((slot) => inSlots([slot]).at(0) ?? NONE) ?? inSlots(MAIN_SLOTS);
  }

  isRead(id: ValueId): boolean {
    const { users, graph } = this.model.values[id];
    return users.length > 0 || this.model.graphs[graph].outputs.includes(id);
  }
}

/** Gives a rule's result what the program declares of it, unless it is an earlier value. */
function adopt(wire: Wire, { name, type, shape }: Wire): Wire {
  if (wire.name !== undefined) return wire;
  return Object.assign(wire, { name, type: type ?? wire.type, shape: shape ?? wire.shape });
}

function bareSlot(slot: string): string {
  return slot.replace(/(\[\d+\]|\.\.\.)$/, '');
}

/** A row without a function: one node, with the same inputs and renamed attributes. */
function plain(step: Step): Wire {
  const { inputs = ['X'], attributes = {} } = step.row;
  const settings: Record<string, Setting> = {};
  for (const [name, { from, type, default: usual }] of Object.entries(attributes)) {
    if (type === 'string') settings[name] = step.text(from);
    else if (type === 'ints') settings[name] = step.numbers(from);
    else if (type === 'int') settings[name] = step.number(from, usual);
    else settings[name] = { float: step.number(from, usual) };
  }
  const operands = inputs.flatMap((slot) =>
    slot.endsWith('...') ? step.list(bareSlot(slot)) : step.input(slot),
  );
  return step.add(step.onnx, operands, settings);
}
