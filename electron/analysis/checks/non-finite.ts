import { counted } from '../../contract/wording';
import type { Model, Operation, Value } from '../../model/model';
import { findingAt, groupsOf, namesOf, type Finding, type Rule } from './finding';
import type { Scan } from './scan';

const NON_FINITE: Rule = {
  rule: 'non-finite',
  severity: 'error',
  advice: 'Training diverged, or a conversion to a narrower type overflowed. Check the checkpoint.',
};

const DELIBERATE: Rule = {
  rule: 'non-finite-constant',
  severity: 'info',
  advice: 'That is usual for a mask, a bound or a fill value. Otherwise check the export.',
};

export type Scanned = Scan & { readonly value: Value };

export function nonFinite(model: Model, scans: readonly Scanned[]): Finding[] {
  const affected = scans.filter(({ nans, infinities }) => nans + infinities > 0);
  const ruleOf = (scanned: Scanned): Rule => (looksMeant(model, scanned) ? DELIBERATE : NON_FINITE);
  return groupsOf(affected, ruleOf).map((alike) => {
    const values = alike.map(({ value }) => value);
    const total = (kind: 'nans' | 'infinities'): number =>
      alike.reduce((sum, each) => sum + each[kind], 0);
    const counts = [
      total('nans') > 0 && counted(total('nans'), 'NaN'),
      total('infinities') > 0 && counted(total('infinities'), 'infinity', 'infinities'),
    ];
    const held = counts.filter(Boolean).join(' and ');
    const message =
      values.length === 1
        ? `${namesOf(values)} holds ${held}.`
        : `${counted(values.length, 'tensor')} hold ${held}: ${namesOf(values)}.`;
    return findingAt(values, ruleOf(alike[0]), message);
  });
}

/** A lone NaN among the constants is a fill value. Infinities serve as masks and as bounds. */
function looksMeant(model: Model, { value, nans }: Scanned): boolean {
  const isLoneConstant =
    value.origin !== 'weight' && value.tensor?.shape.every((size) => size === 1);
  return (nans === 0 || isLoneConstant === true) && !feedsLayer(model, value);
}

/** Through casts and the like. An attention operator is no layer here, since it takes masks. */
function feedsLayer({ operations, values }: Model, start: Value): boolean {
  const reached = new Set([start]);
  // The set grows while it is gone through.
  for (const { users } of reached) {
    for (const { operator, outputs } of users.map((id): Operation => operations[id])) {
      if (operator.kind === 'layer' || operator.kind === 'normalization') return true;
      if (operator.trait !== 'converts' && operator.trait !== 'constant') continue;
      for (const id of outputs) if (values[id]) reached.add(values[id]);
    }
  }
  return false;
}
