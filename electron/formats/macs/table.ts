import { InputError } from '../../io/input-error';
import type { CountMacs } from '../../model/capabilities';
import { innerGraphs, type Operation } from '../../model/model';
import type { Operator } from '../../model/operator';
import { byOperator } from '../operator-table';
import type { Formulas } from './formulas';
import { Inestimable, Operands } from './operands';

/** Counts by a table of formulas. `keyOf` gives an operator's name in that table. */
export function macCounter(
  formulas: Formulas,
  keyOf = (operator: Operator): string => operator.name,
): CountMacs {
  const table = byOperator(formulas);
  return (model, operation, sizesOf) => {
    if (innerGraphs(operation).length > 0) return 0;
    const formula = table.get(keyOf(operation.operator));
    if (!formula) return mayMultiply(operation) ? undefined : 0;
    try {
      const macs = formula(new Operands(model, operation, sizesOf));
      return Number.isInteger(macs) && macs >= 0 ? macs : undefined;
    } catch (error) {
      if (error instanceof Inestimable || error instanceof InputError) return undefined;
      throw error;
    }
  };
}

/** A layer, a delegate that cannot be looked into, or an operator of which nothing is known. */
function mayMultiply({ operator: { kind, trait, summary, inputs } }: Operation): boolean {
  if (kind === 'layer' || kind === 'attention' || trait === 'delegate') return true;
  return kind === 'other' && !trait && !summary && inputs.length === 0;
}
