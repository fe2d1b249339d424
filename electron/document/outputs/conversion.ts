import type { Categories } from '../../analysis/measure';
import { CONVERTIBLE_MEASURE, type ConversionReport } from '../../contract/outputs-api';
import { OPSETS, type ConversionChoices } from '../../contract/saving';
import { messageOf } from '../../contract/wording';
import { unsupportedOperatorsOf } from '../../export/paddle-to-onnx/conversion';
import type { Conversion, ConversionStatus } from '../../export/paddle-to-onnx/conversion';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { unlessRefused } from '../../io/input-error';
import type { MeasureSet } from '../measures/measures';
import { entryOf } from '../panels/entries';

export function conversionReport(
  hierarchy: Hierarchy,
  conversion: Conversion,
  choices: ConversionChoices,
): ConversionReport {
  const { lowest, highest } = OPSETS;
  const unsupported = unsupportedOperatorsOf(hierarchy.model, conversion.statuses).map(
    ({ type, reason, count, first }) => ({
      operator: type,
      reason,
      count,
      first: entryOf(hierarchy, { kind: 'operation', id: first }),
    }),
  );
  // Weights may be missing, for one.
  const tryWriting = (): undefined => void conversion.files('');
  return {
    ...choices,
    opsets: Array.from({ length: highest - lowest + 1 }, (_, index) => lowest + index),
    unsupported,
    error: unsupported.length === 0 ? unlessRefused(tryWriting, messageOf) : undefined,
  };
}

export function conversionMeasures({ statuses }: Conversion, opset: number): MeasureSet {
  const texts = statuses.map(counterpartOf);
  const names = [...new Set(texts)];
  const indexes = new Map(names.map((name, index) => [name, index]));
  const counterpart: Categories = {
    kind: 'categories',
    title: 'Becomes',
    names,
    byLeaf: Int32Array.from(texts, (text) => indexes.get(text) ?? -1),
  };
  const convertible: Categories = {
    kind: 'categories',
    title: 'Conversion',
    note: `To ONNX opset ${opset}.`,
    names: ['converts', 'cannot convert'],
    isVerdict: true,
    byLeaf: Int32Array.from(statuses, ({ kind }) => Number(kind === 'unconvertible')),
  };
  return {
    title: `In ONNX opset ${opset}`,
    measures: { [CONVERTIBLE_MEASURE]: convertible },
    asides: { counterpart },
    isOnlyForOperations: true,
  };
}

function counterpartOf(status: ConversionStatus): string {
  if (status.kind === 'converted') return status.counterpart;
  return status.kind === 'dropped' ? 'nothing: it is dropped' : `nothing: ${status.reason}`;
}
