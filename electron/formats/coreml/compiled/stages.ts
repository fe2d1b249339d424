// The features of a pipeline or of its stages where the files lack them, from those around.
import type { DescriptionProto, FeatureProto, ModelProto } from '../messages';

/** Features that no stage makes or uses are the pipeline's own. */
export function describePipeline(stages: readonly ModelProto[]): DescriptionProto {
  const [inputs, outputs] = [featuresOf(stages, 'input'), featuresOf(stages, 'output')];
  return {
    input: without(inputs, outputs),
    output: without(outputs, inputs),
    state: without(featuresOf(stages, 'state'), []),
  };
}

/** A stage without a description takes what no other reads, and gives what no other makes. */
export function withGapsDescribed(
  stages: readonly ModelProto[],
  { input, output }: DescriptionProto,
): ModelProto[] {
  const described = [...stages];
  for (const [i, stage] of stages.entries()) {
    if (stage.description) continue;
    const given = [...(input ?? []), ...featuresOf(described.slice(0, i), 'output')];
    const needed = [...featuresOf(described.slice(i + 1), 'input'), ...(output ?? [])];
    const description = {
      input: without(given, [...featuresOf(described, 'input'), ...(output ?? [])]),
      output: without(needed, [...given, ...featuresOf(described, 'output')]),
    };
    described[i] = { ...stage, description };
  }
  return described;
}

function featuresOf(
  models: readonly ModelProto[],
  side: 'input' | 'output' | 'state',
): FeatureProto[] {
  return models.flatMap(({ description }) => description?.[side] ?? []);
}

/** The features whose names the others lack, each once. */
function without(features: FeatureProto[], others: FeatureProto[]): FeatureProto[] {
  const byName = new Map(features.map((feature) => [feature.name, feature]));
  for (const { name } of others) byName.delete(name);
  return [...byName.values()];
}
