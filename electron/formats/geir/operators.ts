import families from '#resources/operators/geir.json';
import type { Operation } from '../../model/model';
import type { Operator, Parameter } from '../../model/operator';
import { OperatorTable } from '../operator-table';
import { attrOf, stringAttr, textOf, type ListValue, type OpDef } from './messages';

const TABLE = new OperatorTable(families);

/** The attributes that pair the names of ports with their positions, the newer spelling first. */
const PORT_LISTS = {
  inputs: [
    ['_input_name_key', '_input_name_value'],
    ['_input_name_idx_key', '_input_name_idx_value'],
  ],
  outputs: [['_output_name_key', '_output_name_value']],
};

/** The attribute in which the reader lists the parts of a fused operator. */
export const FUSED = 'fused';

/** GE's name for a port that has none. */
const NAMELESS = /^__(in|out)put\d+$/;
const MAX_PORTS = 1 << 16;

/** Each operator of a file names its own ports. Those that agree share an `Operator`. */
const OPERATORS = new Map<string, Operator>();

/** A fused operator keeps the type of its first part, so its box has to name the others. */
export function operatorOf(op: OpDef, isFused: boolean): Operator {
  const name = op.type ?? '';
  const foreign = name === 'FrameworkOp' ? stringAttr(op, 'original_type') : undefined;
  const inputs = portNames(op, PORT_LISTS.inputs);
  const outputs = portNames(op, PORT_LISTS.outputs);
  const key = `${name} ${foreign} ${isFused} ${inputs.join()} ${outputs.join()}`;
  let operator = OPERATORS.get(key);
  if (!operator) {
    const listed = foreign ? wrapping(TABLE.get(name), TABLE.get(foreign)) : TABLE.get(name);
    operator = {
      ...listed,
      ...(isFused && { caption: FUSED, trait: undefined }),
      inputs: inputs.length > 0 ? toParameters(inputs) : listed.inputs,
      outputs: toParameters(outputs),
    };
    OPERATORS.set(key, operator);
  }
  return operator;
}

/** Whether an operation steers streams, talks to other devices, or writes to a variable. */
export function hasEffect({ operator: { kind, name } }: Operation): boolean {
  return kind === 'control' || /Assign|Apply|^SGD$|^Scatter/.test(name);
}

/** An operation that is left to its framework behaves as that one does. */
function wrapping(wrapper: Operator, { kind, trait, inputs }: Operator): Operator {
  return { ...wrapper, kind, trait: trait === 'terminal' ? undefined : trait, inputs };
}

/** The names of ports by position, with gaps where the file names none. */
function portNames(op: OpDef, spellings: readonly string[][]): string[] {
  const listOf = (name: string): ListValue | null | undefined => attrOf(op, name)?.list;
  const names: string[] = [];
  for (const [keys, values] of spellings) {
    const positions = listOf(values)?.i;
    if (!positions) continue;
    listOf(keys)?.s?.forEach((bytes, i) => {
      const [name, position] = [textOf(bytes), positions[i]?.toNumber()];
      if (position >= 0 && position < MAX_PORTS && !NAMELESS.test(name)) names[position] = name;
    });
    break;
  }
  return names;
}

function toParameters(names: readonly string[]): Parameter[] {
  return Array.from(names, (name, position) => ({ name: name ?? String(position) }));
}
