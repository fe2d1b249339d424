import families from '#resources/operators/tflite.json';
import schema from '#resources/operators/tflite-schema.json';
import type { Operator } from '../../model/operator';
import { OperatorTable, plainOperator } from '../operator-table';
import { OPTION_FIELDS } from './option-tables';
import { optionsOf } from './options';
import type { OperatorCode, OperatorEntry } from './tables';

const TABLE = new OperatorTable(families);
const CUSTOM = schema.operators.indexOf('CUSTOM');
/** The prefix of an operator that the runtime hands to TensorFlow. */
const FLEX = 'Flex';
const BASIC_LSTM_INPUTS = ['input', 'output_state', 'weights', 'bias', 'cell_state'];

export const IMPLIED_CALL = TABLE.get('call');

/** The operators of one model. */
export class Operators {
  private readonly known = new Map<string, Operator>();

  constructor(private readonly codes: readonly OperatorCode[]) {}

  /** An entry's operator; undefined if it refers to a code that the model does not list. */
  of(entry: OperatorEntry): Operator | undefined {
    const code = this.codes.at(entry.code);
    if (!code) return undefined;
    const table = optionsOf(entry)?.kind ?? '';
    const key = `${table} ${builtinOf(code)} ${code.custom}`;
    let operator = this.known.get(key);
    if (!operator) {
      const defaults = OPTION_FIELDS.get(table)?.flatMap(({ usual }) => usual ?? []) ?? [];
      this.known.set(key, (operator = { ...operatorFor(code), defaults }));
    }
    return operator;
  }

  versionOf({ code }: OperatorEntry): number | undefined {
    return this.codes.at(code)?.version;
  }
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
    const origin = code.custom.startsWith(FLEX)
      ? 'TensorFlow, through the Flex delegate'
      : 'custom';
    return { ...TABLE.get(code.custom || 'CUSTOM'), origin };
  }
  const name: string | undefined = schema.operators[builtin];
  return name ? TABLE.get(name) : plainOperator(`BUILTIN_${builtin}`);
}
