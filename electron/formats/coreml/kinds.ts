// Pipelines and networks each come as a plain model, a classifier and a regressor.
import type { ModelProto, NetworkProto, PipelineProto } from './messages';

export function networkOf(model: ModelProto): NetworkProto | undefined {
  return (
    model.neuralNetwork ??
    model.neuralNetworkClassifier ??
    model.neuralNetworkRegressor ??
    undefined
  );
}

export function pipelineOf(model: ModelProto): PipelineProto | undefined {
  const wrapper = model.pipelineClassifier ?? model.pipelineRegressor;
  return wrapper ? (wrapper.pipeline ?? {}) : (model.pipeline ?? undefined);
}

/** The message that the model's type names. */
export function contentOf(model: ModelProto): object {
  return (model.Type && model[model.Type]) ?? {};
}
