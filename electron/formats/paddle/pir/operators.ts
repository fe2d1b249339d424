import families from '#resources/operators/paddle-pir.json';
import { cached } from '../../../model/memoize';
import type { Operator } from '../../../model/operator';
import { OperatorTable } from '../../operator-table';
import { pirMappingOf } from '../mapping';
import { withoutDialect } from './parse';

export const TABLE = new OperatorTable(families, { origin: 'Paddle PIR', mappingOf: pirMappingOf });
const ENTRIES = new Map<Operator, string>();

/** The operator of an operation's `#`, such as `1.conv2d`. */
export const operatorOf = cached((label: string): Operator => {
  const operator = { ...TABLE.get(entryOf(label)), name: withoutDialect(label) };
  ENTRIES.set(operator, entryOf(label));
  return operator;
});

/** An operator's key in the tables, which unlike its name tells `0.split` from `split`. */
export function entryOfOperator(operator: Operator): string {
  return ENTRIES.get(operator) ?? operator.name;
}

/**
 * The builtin and custom dialects keep their number, since they reuse names of Paddle's operators.
 * A trailing underscore only marks the variant that works in place.
 */
function entryOf(label: string): string {
  if (label.startsWith('0.') || label.startsWith('3.')) return label;
  return withoutDialect(label.endsWith('_') ? label.slice(0, -1) : label);
}
