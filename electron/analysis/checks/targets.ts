// What stands between a model and a system, the Neural Engine or float16.
import {
  FLOAT16,
  NEURAL_ENGINE,
  OS_TARGETS,
  releaseOf,
  titleOf,
  versionOf,
} from '../../contract/targets';
import type { Release, Target } from '../../contract/targets';
import { capitalised, counted } from '../../contract/wording';
import { InputError } from '../../io/input-error';
import type { Requirement, Suspect } from '../../model/deployment';
import type { Job } from '../../model/job';
import type { Model, Operation, Value } from '../../model/model';
import type { Typing } from '../../model/typing';
import { findingAt, groupsOf, namesOf, type Finding } from './finding';
import { findFloat16Hazards } from './float16';
import { RULES, type Rule } from './rules';

export interface TargetCheck {
  readonly target: Target;
  readonly findings: readonly Finding[];
  /** What the file cannot tell. */
  readonly unchecked: readonly string[];
}

const SOURCES = { apple: 'Apple states this', others: 'Others have observed this' };

/** The targets that are worth offering for a model. */
export function targetsOf({ deployment }: Model): Target[] {
  return deployment ? [NEURAL_ENGINE, FLOAT16, ...OS_TARGETS.toReversed()] : [FLOAT16];
}

/** Throws an `InputError` if the model is not of a kind that runs there. */
export function* checkTarget(
  model: Model,
  typing: Typing,
  target: Target,
  readsWeights: boolean,
): Job<TargetCheck> {
  if (target === FLOAT16) {
    const hazards = yield* findFloat16Hazards(model, typing, readsWeights);
    const unchecked = ['whether results overflow float16, which only a run shows'];
    return { target, findings: reportSuspects(hazards, RULES['float16-hazard']), unchecked };
  }
  const { deployment, formatLabel } = model;
  if (!deployment) {
    throw new InputError(
      `only a Core ML model can be checked for ${titleOf(target)}, and this is ${formatLabel}`,
    );
  }
  const release = releaseOf(target);
  if (release) {
    const findings = reportRequirements(yield* deployment.requirements(model), release);
    return { target, findings, unchecked: [] };
  }
  const suspects = yield* deployment.neuralEngineSuspects(model);
  const unchecked = ['which device Core ML picks, which only a compute plan shows'];
  return { target, findings: reportSuspects(suspects, RULES['neural-engine-suspect']), unchecked };
}

/** What would have to be rewritten comes first, and then what converting again would change. */
function reportRequirements(all: readonly Requirement[], release: Release): Finding[] {
  const { system, version, generation } = release;
  const unmet = all.filter((each) => each.generation > generation);
  const needs = (newer: number): string => {
    const first = versionOf(system, newer);
    return `needs ${first ? `${system} ${first}` : 'a newer system'}, not ${version}`;
  };
  const inherent = unmet.filter(({ isDeclared }) => !isDeclared);
  const obstacles = groupsOf(inherent, ({ subject }) => subject).map((alike) => {
    const message = `${capitalised(alike[0].subject)} ${needs(alike[0].generation)}`;
    return findingAbout(alike, RULES['needs-newer-os'], message);
  });

  const declared = unmet.filter(({ isDeclared }) => isDeclared);
  const advice =
    inherent.length > 0
      ? `Once the rest is out of the way, convert the model again for ${system} ${version}.`
      : `Convert the model again for ${system} ${version}. Nothing else was found in the way.`;
  const declarations = groupsOf(declared, (each) => each.generation).map((alike) => {
    const subjects = [...new Set(alike.map(({ subject }) => subject))].join(' and ');
    const message = `The model declares ${subjects}, and so ${needs(alike[0].generation)}`;
    return findingAbout(alike, { ...RULES['needs-newer-os'], advice }, message);
  });
  return [...obstacles, ...declarations];
}

function reportSuspects(suspects: readonly Suspect[], rule: Rule): Finding[] {
  return groupsOf(suspects, ({ suspicion }) => suspicion.reason).map((alike) => {
    const { reason, source, advice } = alike[0].suspicion;
    const finding = findingAbout(alike, rule, `Suspect: ${reason}`);
    const message = `${finding.message} ${SOURCES[source]}.`;
    return { ...finding, message, source, advice: `${advice} ${rule.advice}` };
  });
}

function findingAbout(
  alike: readonly { readonly place?: Operation | Value }[],
  rule: Rule,
  clause: string,
): Finding {
  const places = [...new Set(alike.flatMap(({ place }) => place ?? []))];
  if (places.length === 0) return findingAt([], rule, `${clause}.`);
  const where = places.some(({ name }) => name)
    ? namesOf(places)
    : counted(places.length, 'operation');
  return findingAt(places, rule, `${clause} (${where}).`);
}
