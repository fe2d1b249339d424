// Finds the facts that hold in every iteration of a body that runs on its own results.
import type { Job } from '../../model/job';
import type { Graph } from '../../model/model';
import { add, multiply, subtract } from '../../model/sizes/arithmetic';
import { latestUnknown, newestUnknownIn, type Size } from '../../model/sizes/expression';
import type { Conflict } from '../../model/typing';
import { joinFacts, forgetAfter, keyOf, sequence, tensor, type Fact } from '../facts';
import { withFreshSymbols } from './apply';
import type { Subgraphs } from './frame';

export interface Repetition {
  /** The facts that hold for the state before and after every step. */
  readonly invariant: readonly Fact[];
  /** The body's outputs after its state. */
  readonly perStep: readonly Fact[];
  readonly conflicts: readonly Conflict[];
  stateAfter(steps: Size): Fact[];
}

/** Starts from the first state, and gives up what a step changes until a step changes nothing. */
export function* repeat(
  subgraphs: Subgraphs,
  body: Graph,
  first: readonly Fact[],
  inputsFor: (state: readonly Fact[]) => Fact[],
): Job<Repetition> {
  const serial = latestUnknown();
  let invariant = first;
  let ofFirstStep: readonly Conflict[] | undefined;
  for (;;) {
    if (subgraphs.isOverBudget()) invariant = first.map((fact) => keepingType(fact, undefined));
    const before = invariant.map(withFreshSymbols);
    const { outputs, conflicts } = yield* subgraphs.walk(body, inputsFor(before));
    // Conflicts in the body's branches are left out, since the first step may not take them.
    ofFirstStep ??= conflicts.filter(({ operation }) => body.operations.includes(operation));

    const results = outputs.map((fact) => forgetAfter(serial, fact));
    const wider = invariant.map((fact, i) => keepingType(fact, joinFacts(fact, results[i])));
    if (wider.every((fact, i) => keyOf(fact) === keyOf(invariant[i]))) {
      return {
        invariant,
        perStep: results.slice(first.length),
        conflicts: [...ofFirstStep, ...conflicts],
        stateAfter: (steps) =>
          wider.map((fact, i) => grown(fact, [first[i], before[i], outputs[i]], steps, serial)),
      };
    }
    invariant = wider;
  }
}

/** A step may change the shape of its state, but not the element type. */
function keepingType(before: Fact, wider: Fact): Fact {
  if (before?.kind !== 'tensor' || (wider?.kind === 'tensor' && wider.elementType)) return wider;
  return tensor(before.elementType, wider?.kind === 'tensor' ? wider.shape : undefined);
}

/** A size to which every step adds the same amount is known again at the end. */
function grown(invariant: Fact, stages: readonly Fact[], steps: Size, serial: number): Fact {
  const finalSize = (sizeIn: (fact: Fact) => Size | undefined): Size => {
    const [first, before, after] = stages.map((fact) => sizeIn(fact) ?? null);
    const growth = subtract(after, before);
    return newestUnknownIn(growth) > serial ? null : add(first, multiply(growth, steps));
  };
  if (invariant?.kind === 'sequence' && invariant.length === null) {
    const length = finalSize((fact) => (fact?.kind === 'sequence' ? fact.length : null));
    return sequence(invariant.element, length);
  }
  if (invariant?.kind !== 'tensor' || !invariant.shape?.includes(null)) return invariant;
  const shape = invariant.shape.map(
    (size, axis) =>
      size ?? finalSize((fact) => (fact?.kind === 'tensor' ? fact.shape?.[axis] : null)),
  );
  return tensor(invariant.elementType, shape);
}
