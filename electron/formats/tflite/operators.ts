import families from '#resources/operators/tflite.json';
import schema from '#resources/operators/tflite-schema.json';
import type { Operator } from '../../model/operator';
import { OperatorTable, plainOperator } from '../operator-table';
import { mappingOf } from './mapping';
import { OPTION_FIELDS } from './option-tables';
import { optionsOf } from './options';
import type { OperatorCode, OperatorEntry } from './tables';

const TABLE = new OperatorTable(families, { mappingOf });
const CUSTOM = schema.operators.indexOf('CUSTOM');
/** The prefix of an operator that the runtime hands to TensorFlow. */
export const FLEX = 'Flex';
export const FLEX_ORIGIN = 'TensorFlow, through the Flex delegate';
const BASIC_LSTM_INPUTS = ['input', 'output_state', 'weights', 'bias', 'cell_state'];

export const IMPLIED_CALL = TABLE.get('call');
const OPERATORS = new Map<string, Operator>();

/** An entry's operator, whose defaults are those of the entry's table of options. */
export function operatorOf(code: OperatorCode, entry: OperatorEntry): Operator {
  const table = optionsOf(entry)?.kind ?? '';
  const key = `${table} ${builtinOf(code)} ${code.custom}`;
  let operator = OPERATORS.get(key);
  if (!operator) {
    const defaults = OPTION_FIELDS.get(table)?.flatMap(({ usual }) => usual ?? []) ?? [];
    OPERATORS.set(key, (operator = { ...operatorFor(code), defaults }));
  }
  return operator;
}

/** The input names of the one operator whose options change what its inputs are. */
export function inputNamesOf(entry: OperatorEntry): string[] | undefined {
  const isBasicLstm = optionsOf(entry)?.fields?.kernel_type === 1;
  return isBasicLstm ? BASIC_LSTM_INPUTS : undefined;
}

/** Old files set only the old field, and new ones cap it at 127. */
function builtinOf({ builtin, oldBuiltin }: OperatorCode): number {
  return Math.max(builtin, oldBuiltin);
}

function operatorFor(code: OperatorCode): Operator {
  const builtin = builtinOf(code);
  if (builtin === CUSTOM) {
    const origin = code.custom.startsWith(FLEX) ? FLEX_ORIGIN : 'custom';
    return { ...TABLE.get(code.custom || 'CUSTOM'), origin };
  }
  const name: string | undefined = schema.operators[builtin];
  return name ? TABLE.get(name) : plainOperator(`BUILTIN_${builtin}`);
}
