import families from '#resources/operators/geir.json';
import type { Operation } from '../../model/model';
import type { Operator, Parameter } from '../../model/operator';
import type { MappedOperator } from '../../semantics/node';
import { OperatorTable } from '../operator-table';
import { mappingOf } from './mapping';
import { attrOf, stringAttr, textOf, type ListValue, type OpDef } from './messages';
import { isFusedKernel, originalTypes } from './scopes';

const TABLE = new OperatorTable(families, { mappingOf });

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
  const hidesLayer = TABLE.get(name).kind !== 'layer' && hasLayerPart(op);
  const key = `${name} ${foreign} ${isFused} ${hidesLayer} ${inputs.join()} ${outputs.join()}`;
  let operator = OPERATORS.get(key);
  if (!operator) {
    const listed = foreign ? wrapping(TABLE.get(name), TABLE.get(foreign)) : TABLE.get(name);
    operator = {
      ...listed,
      ...(isFused && { caption: FUSED, trait: undefined }),
      ...(hidesLayer && { kind: 'layer', trait: undefined, mapping: undefined }),
      inputs: inputs.length > 0 ? toParameters(inputs) : listed.inputs,
      outputs: toParameters(outputs),
    };
    OPERATORS.set(key, operator);
  }
  return operator;
}

/** A kernel that starts with a change of layout may go on to multiply matrices. */
function hasLayerPart(op: OpDef): boolean {
  return isFusedKernel(op) && originalTypes(op).some((type) => TABLE.get(type).kind === 'layer');
}

/** Whether an operation steers streams, talks to other devices, or writes to a variable. */
export function hasEffect({ operator: { kind, name } }: Operation): boolean {
  return kind === 'control' || /Assign|Apply|^SGD$|^Scatter/.test(name);
}

/**
 * An operation that is left to its framework behaves as that one does. Its attributes are in the
 * framework's own encoding, so only a random one, which needs none, has a meaning.
 */
function wrapping(wrapper: Operator, foreign: MappedOperator): MappedOperator {
  const { kind, trait, inputs } = foreign;
  const mapping = trait === 'random' ? foreign.mapping : undefined;
  return { ...wrapper, kind, trait: trait === 'terminal' ? undefined : trait, inputs, mapping };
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
