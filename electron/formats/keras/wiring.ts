// Which call each reference in a network means, and an order in which the calls can be made.
import { postorder } from '../../model/depth-first';
import { groupBy } from '../../model/group-by';
import { IdLists } from '../../model/id-lists';
import { NONE } from '../../model/ids';
import { memoized } from '../../model/memoize';
import { MAX_LIST_LENGTH } from '../../semantics/facts';
import { referencesOf, type Call, type Reference } from './calls';
import type { Layer, Network } from './network';

export interface Step {
  readonly layer: Layer;
  readonly call: Call;
  /** Which of the layer's calls it is, from 0. */
  readonly number: number;
  /** As many as are read. The config does not tell of any others. */
  resultCount: number;
}

interface Wiring {
  /** Each after those that it reads from, except in a cycle. */
  readonly steps: readonly Step[];
  readonly sources: ReadonlyMap<Reference, Step>;
  /** With those of nested models, at each of their calls. */
  readonly totalSteps: number;
}

export const wiringOf = memoized(({ layers, outputs }: Network): Wiring => {
  const steps = layers.flatMap((layer) =>
    layer.inputType
      ? []
      : layer.calls.map((call, number) => ({ layer, call, number, resultCount: 1 })),
  );
  const stepsByName = groupBy(steps, ({ layer }) => layer.name);
  const reads = steps.map(({ call }) => referencesOf(call));

  // A nested model's calls count from 0 or from 1, by the version and the kind of model, and in
  // Keras 3 differently among the outputs. Only calls that are read are listed, so the numbers tell.
  const sources = new Map<Reference, Step>();
  const isTyped = reads.some((each) => each.some(({ type }) => type));
  const asRead = groupBy([...reads.flat(), ...outputs], ({ layer }) => layer);
  for (const [name, references] of asRead) {
    const own = stepsByName.get(name) ?? [];
    const countsFromOne = references.every(({ call }) => call > 0);
    for (const reference of references) {
      const isOutputOfKeras3 = isTyped && !reference.type;
      const first = isOutputOfKeras3
        ? firstOutputCall(own, reference)
        : Number(!isTyped && countsFromOne);
      const step = own[reference.call - first] as Step | undefined;
      if (!step || reference.result >= MAX_LIST_LENGTH) continue;
      step.resultCount = Math.max(step.resultCount, reference.result + 1);
      sources.set(reference, step);
    }
  }

  const positions = new Map<Step | undefined, number>(steps.map((step, i) => [step, i]));
  const needs = new IdLists();
  for (const each of reads)
    needs.addRow(each.map((read) => positions.get(sources.get(read)) ?? NONE));
  const sizeOf = ({ layer }: Step): number =>
    1 + (layer.network ? wiringOf(layer.network).totalSteps : 0);
  return {
    steps: postorder(needs, steps.keys()).map((i) => steps[i]),
    sources,
    totalSteps: steps.reduce((sum, step) => sum + sizeOf(step), 0),
  };
});

/** Keras 3 counts from 1 for a Functional model, also for a subclass that does not list its layers. */
function firstOutputCall(steps: readonly Step[], { call }: Reference): number {
  const isFunctional = steps.at(0)?.layer.config.output_layers !== undefined;
  return Number(call > 0 && (isFunctional || call === steps.length));
}
