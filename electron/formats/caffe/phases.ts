// A layer's rules say in which of the net's states it is there at all.
import { Phase, type RuleMessage } from './messages';

/** Sets of phases, a bit each. */
const TRAIN = 1;
const TEST = 2;
const BOTH = TRAIN | TEST;

export interface Presence {
  readonly phases: number;
  /** The stages and levels on which it also depends, in words; empty if there are none. */
  readonly condition: string;
}

export const ALWAYS: Presence = { phases: BOTH, condition: '' };

export function presenceOf(
  include: readonly RuleMessage[],
  exclude: readonly RuleMessage[],
): Presence {
  const included = include.length > 0 ? phasesOf(include) : BOTH;
  const excluded = phasesOf(exclude.filter((rule) => !conditionOf(rule)));
  const conditions = [
    ...include.map(conditionOf).filter(Boolean),
    ...exclude.map(conditionOf).flatMap((text) => (text ? `not (${text})` : [])),
  ];
  return { phases: included & ~excluded, condition: conditions.join('; ') };
}

/** The one phase that a layer is limited to, if there is one. */
export function onlyPhaseOf({ phases }: Presence): 'TRAIN' | 'TEST' | undefined {
  if (phases === TRAIN) return 'TRAIN';
  return phases === TEST ? 'TEST' : undefined;
}

export function describePresence(presence: Presence): string {
  return [onlyPhaseOf(presence), presence.condition].filter(Boolean).join(', ') || 'otherwise';
}

function phasesOf(rules: readonly RuleMessage[]): number {
  const bitsOf = (rule: RuleMessage): number => {
    if (!Object.hasOwn(rule, 'phase')) return BOTH;
    return rule.phase === Phase.TRAIN ? TRAIN : TEST;
  };
  return rules.reduce((phases, rule) => phases | bitsOf(rule), 0);
}

function conditionOf(rule: RuleMessage): string {
  return [
    ...(rule.stage ?? []).map((stage) => `stage ${stage}`),
    ...(rule.notStage ?? []).map((stage) => `not stage ${stage}`),
    ...(Object.hasOwn(rule, 'minLevel') ? [`level ≥ ${rule.minLevel}`] : []),
    ...(Object.hasOwn(rule, 'maxLevel') ? [`level ≤ ${rule.maxLevel}`] : []),
  ].join(', ');
}
