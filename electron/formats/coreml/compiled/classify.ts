// The compiler takes `classify` out of a program, and leaves that step to Core ML.
import Long from 'long';
import { DataType } from '../messages';
import type { DescriptionProto, ModelProto, TypeProto, ValueProto } from '../messages';
import type { Classes } from './archive';

/** Puts the operation back, so that the program gives the outputs that its description names. */
export function withClassification(
  model: ModelProto,
  description: DescriptionProto | null | undefined,
  classes: Classes | undefined,
): ModelProto {
  const { predictedFeatureName: label, predictedProbabilitiesName: byLabel } = description ?? {};
  const block = model.mlProgram?.functions?.[0]?.value?.blockSpecializations?.[0]?.value;
  const scores = classes?.labelProbabilityLayerName || block?.outputs?.[0];
  if (!block?.operations || !classes || !label || !scores) return model;
  if (block.operations.some(({ type }) => type === 'classify')) return model;

  const labelType = scalar(classes.stringClassLabels ? DataType.STRING : DataType.INT64);
  const dictionaryType = { keyType: labelType, valueType: scalar(DataType.FLOAT64) };
  const outputs = [
    { name: label, type: labelType },
    ...(byLabel ? [{ name: byLabel, type: { dictionaryType } }] : []),
  ];
  block.operations.push({
    type: 'classify',
    inputs: [
      { key: 'probabilities', value: { arguments: [{ name: scores }] } },
      { key: 'classes', value: { arguments: [{ value: listOf(classes, labelType) }] } },
    ],
    outputs,
  });
  block.outputs = description?.output?.map(({ name }) => name ?? '');
  return model;
}

function scalar(dataType: number): TypeProto {
  return { tensorType: { dataType } };
}

function listOf({ stringClassLabels, int64ClassLabels }: Classes, type: TypeProto): ValueProto {
  const tensors =
    stringClassLabels?.vector?.map((label) => ({ strings: { values: [label] } })) ??
    (int64ClassLabels?.vector ?? []).map((label) => ({ longInts: { values: [label] } }));
  const values = tensors.map((tensor) => ({ type, immediateValue: { tensor } }));
  const length = { constant: { size: Long.fromNumber(values.length) } };
  return { type: { listType: { type, length } }, immediateValue: { list: { values } } };
}
