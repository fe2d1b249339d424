import families from '#resources/operators/paddle-pir.json';
import type { Value } from '../../../model/model';
import type { Operator } from '../../../model/operator';
import { OperatorTable } from '../../operator-table';
import { withoutDialect } from './parse';

const TABLE = new OperatorTable(families, { origin: 'Paddle PIR' });
const BY_LABEL = new Map<string, Operator>();

/** The operator of an operation's `#`, such as `1.conv2d`. */
export function operatorOf(label: string): Operator {
  let operator = BY_LABEL.get(label);
  if (!operator) {
    operator = { ...TABLE.get(entryOf(label)), name: withoutDialect(label) };
    BY_LABEL.set(label, operator);
  }
  return operator;
}

export function firstSetting(label: string, inputs: readonly (Value | undefined)[]): number {
  return TABLE.firstSetting(entryOf(label), inputs);
}

/**
 * The builtin and custom dialects keep their number, since they reuse names of Paddle's operators.
 * A trailing underscore only marks the variant that works in place.
 */
function entryOf(label: string): string {
  if (label.startsWith('0.') || label.startsWith('3.')) return label;
  return withoutDialect(label.endsWith('_') ? label.slice(0, -1) : label);
}
