import type { Categories } from '../../analysis/measure';
import { CONVERTIBLE_MEASURE, type ConversionReport } from '../../contract/outputs-api';
import { OPSETS, type ConversionChoices } from '../../contract/saving';
import { obstaclesOf, type Conversion, type Verdict } from '../../export/paddle-to-onnx/conversion';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { InputError } from '../../io/input-error';
import type { MeasureSet } from '../measures/measures';
import { entryOf } from '../panels/entries';

export function conversionReport(
  hierarchy: Hierarchy,
  conversion: Conversion,
  choices: ConversionChoices,
): ConversionReport {
  const { lowest, highest } = OPSETS;
  const obstacles = obstaclesOf(hierarchy.model, conversion.verdicts).map(
    ({ type, reason, count, first }) => ({
      operator: type,
      reason,
      count,
      first: entryOf(hierarchy, { kind: 'operation', id: first }),
    }),
  );
  return {
    ...choices,
    opsets: Array.from({ length: highest - lowest + 1 }, (_, index) => lowest + index),
    obstacles,
    error: obstacles.length === 0 ? errorOf(conversion) : undefined,
  };
}

/** Such as missing weights. */
function errorOf(conversion: Conversion): string | undefined {
  try {
    conversion.files('');
    return undefined;
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
}

export function conversionMeasures({ verdicts }: Conversion, opset: number): MeasureSet {
  const texts = verdicts.map(counterpartOf);
  const names = [...new Set(texts)];
  const indexes = new Map(names.map((name, index) => [name, index]));
  const counterpart: Categories = {
    kind: 'categories',
    title: 'Becomes',
    names,
    byOperation: Int32Array.from(texts, (text) => indexes.get(text) ?? -1),
  };
  const convertible: Categories = {
    kind: 'categories',
    title: 'Conversion',
    note: `To ONNX opset ${opset}.`,
    names: ['converts', 'cannot convert'],
    isVerdict: true,
    byOperation: Int32Array.from(verdicts, ({ kind }) => Number(kind === 'unconvertible')),
  };
  return {
    title: `In ONNX opset ${opset}`,
    measures: { [CONVERTIBLE_MEASURE]: convertible },
    asides: { counterpart },
    isOnlyForOperations: true,
  };
}

function counterpartOf(verdict: Verdict): string {
  if (verdict.kind === 'converted') return verdict.counterpart;
  return verdict.kind === 'dropped' ? 'nothing: it is dropped' : `nothing: ${verdict.reason}`;
}
