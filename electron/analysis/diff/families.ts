// Which operators may be paired although the format names them differently, as Conv and QLinearConv.
import { mixText } from '../../model/hash';
import { cached } from '../../model/memoize';
import type { Model } from '../../model/model';
import {
  SHARED_OPERATORS,
  RESHAPES,
  each,
  type SharedOperator,
  type Signature,
} from '../../semantics/operators';
import type { Both } from './both';

/** The shared operator of each operation of a model, where it has one. */
export type Meanings = readonly (SharedOperator | undefined)[];

const RELATIVES: Partial<Record<SharedOperator, SharedOperator>> = {
  linear: 'matmul',
  ...each(RESHAPES, 'reshape' as const),
};

/** These stand for any operator with a certain rule for its shape, and say nothing of its values. */
const CATCH_ALLS: readonly SharedOperator[] = ['sameShape', 'broadcasting', 'reduce'];

export function familyOf(operator: SharedOperator | undefined): SharedOperator | undefined {
  return operator && (RELATIVES[operator] ?? operator);
}

export function commutes(operator: SharedOperator | undefined): boolean {
  const signature: Signature | undefined = operator && SHARED_OPERATORS[operator];
  return signature?.commutes ?? false;
}

/**
 * Gives a hash for an operator's name, which is equal for all that share a meaning in these models.
 * An operator whose meaning depends on its attributes joins the families of all its meanings.
 */
export function familyHasher(
  models: Both<Model>,
  meanings: Both<Meanings>,
): (name: string) => number {
  const parents = new Map<string, string>();
  function rootOf(name: string): string {
    const parent = parents.get(name);
    return parent === undefined ? name : rootOf(parent);
  }

  const firstNames = new Map<SharedOperator, string>();
  models.forEach(({ columns }, side) =>
    meanings[side].forEach((operator, id) => {
      const family = familyOf(operator);
      if (!family || CATCH_ALLS.includes(family)) return;
      const { name } = columns.operatorOf(id);
      const first = firstNames.get(family);
      if (first === undefined) firstNames.set(family, name);
      else if (rootOf(name) !== rootOf(first)) parents.set(rootOf(name), rootOf(first));
    }),
  );
  return cached((name: string) => mixText(0, rootOf(name)));
}
