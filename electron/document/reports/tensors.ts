import { explainCodes } from '../../analysis/weights/codes';
import { compressionOf, type Compression } from '../../analysis/weights/compression';
import { statisticsOf } from '../../analysis/weights/statistics';
import { bytesInFile, formsOf, hasData, type ValueWithData } from '../../analysis/weights/stored';
import type { Job } from '../../contract/job';
import type { ReportFormat, Report } from '../../contract/reports-api';
import type { TensorRef, TensorChoice, Statistics, TensorForm } from '../../contract/weights-api';
import { counted, formatBytes, formatCount, formatMeasure } from '../../contract/wording';
import { toJson, formatTable } from '../../export/text';
import { InputError } from '../../io/input-error';
import { checkLimit } from '../../io/limits';
import { isComplex } from '../../model/tensor/chunks';
import { formatTensorValues } from '../../model/tensor/format-values';
import { elementCount, unreadableTensor, type Tensor } from '../../model/tensor/tensor';
import { formatShape } from '../../model/value-type';
import { layerBeside } from '../panels/layers';
import type { Paths } from '../paths';

/** A value's data in the form that was asked for. */
interface Chosen {
  readonly value: ValueWithData;
  readonly form: TensorForm;
  readonly tensor: Tensor;
  readonly bytes: number | null;
  readonly compression: Compression;
}

const FIRST_VALUES = 8;

/** Without names, a list of all. With names, their statistics. */
export function* tensorsReport(
  paths: Paths,
  format: ReportFormat,
  choice: TensorChoice,
): Job<Report> {
  const chosen = choose(paths, choice);
  const isJson = format === 'json';
  if (choice.names.length > 0) return yield* describe(paths, chosen, isJson);
  return { text: isJson ? toJson(chosen.map((each) => header(paths, each))) : list(paths, chosen) };
}

function choose(paths: Paths, { names, form: wanted }: TensorChoice): Chosen[] {
  const { model } = paths.hierarchy;
  if (names.length === 0) checkLimit('listedRows', model.values.filter(hasData).length);
  const bytes = bytesInFile(model);
  const all = [...bytes.keys()];
  const bearing = (name: string): ValueWithData[] => {
    const named = all.filter((value) => value.name === name);
    if (named.length > 0) return named;
    const { element } = paths.resolve(name)?.hits.at(0) ?? {};
    const isExact = element?.kind === 'value' && paths.textOf(element) === name;
    const atPath = isExact && all.find(({ id }) => id === element.id);
    if (atPath) return [atPath];
    throw new InputError(`there is no tensor “${name}”; “netloupe tensors FILE” lists them`);
  };
  return (names.length > 0 ? names.flatMap(bearing) : all).map((value) => {
    const { stored, dequantized } = formsOf(model, value);
    const wantsReals = wanted ? wanted === 'dequantized' : value.tensor !== stored;
    const reason = wanted === 'dequantized' && !stored.error && explainCodes(model, value);
    const reals = reason ? unreadableTensor(stored, reason) : dequantized;
    const tensor = (wantsReals && reals) || stored;
    const form = tensor === stored ? 'stored' : 'dequantized';
    const compression = compressionOf(model, value);
    return { value, form, tensor, bytes: bytes.get(value) ?? null, compression };
  });
}

export function onlyTensor(paths: Paths, choice: TensorChoice): TensorRef {
  const chosen = choose(paths, choice);
  if (chosen.length !== 1) {
    const found = counted(chosen.length, 'tensor');
    throw new InputError(`such a file holds one tensor, not ${found}; name one, or give its path`);
  }
  const [{ value, form, tensor }] = chosen;
  if (tensor.error) throw new InputError(`“${value.name}” cannot be saved: ${tensor.error}`);
  return { value: value.id, form };
}

function header(paths: Paths, { value, tensor, bytes, compression }: Chosen): object {
  return {
    name: value.name,
    dtype: tensor.elementType ?? null,
    shape: tensor.shape,
    bytes,
    ...(compression.scheme && compression),
    path: paths.textOf({ kind: 'value', id: value.id }),
    error: tensor.error,
  };
}

function list({ hierarchy }: Paths, chosen: readonly Chosen[]): string {
  const total = chosen.reduce((sum, { bytes }) => sum + (bytes ?? 0), 0);
  const rows = chosen.map(({ value, tensor, bytes, compression }) => [
    value.name,
    tensor.elementType ?? '?',
    formatShape(tensor.shape),
    bytes === null ? '?' : formatBytes(bytes),
    tensor.error ? `unreadable: ${tensor.error}` : describeScheme(compression),
    layerBeside(hierarchy, value) ?? '',
  ]);
  return `${formatTable(rows)}${counted(chosen.length, 'tensor')}, ${formatBytes(total)}\n`;
}

function describeScheme({ scheme = '', bitsPerElement }: Compression): string {
  return scheme && bitsPerElement ? `${scheme}, ${formatMeasure(bitsPerElement, 3)} bits` : scheme;
}

/** One that cannot be read says why, and leaves the others their answers. */
function* describe(paths: Paths, chosen: readonly Chosen[], isJson: boolean): Job<Report> {
  const rows: object[] = [];
  const sheets: string[] = [];
  let hasFindings = false;
  for (const each of chosen) {
    const { value, tensor } = each;
    try {
      const statistics = yield* statisticsOf(tensor);
      if (isJson) rows.push({ ...header(paths, each), ...figures(tensor, statistics) });
      else sheets.push(sheet(each, statistics));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      hasFindings = true;
      rows.push({ ...header(paths, each), error: error.message });
      sheets.push(formatTable([[value.name, `unreadable: ${error.message}`]]));
    }
  }
  return { text: isJson ? toJson(rows) : sheets.join('\n'), hasFindings };
}

function figures(tensor: Tensor, { distribution, ...counts }: Statistics): object {
  const first = [...tensor.read(0, Math.min(FIRST_VALUES, elementCount(tensor.shape)))];
  if (tensor.elementType === 'string') return { first, count: counts.count };
  if (isComplex(tensor)) {
    const pairs = first.flatMap((real, i) => (i % 2 === 0 ? [[real, first[i + 1]]] : []));
    return { first: pairs, ...counts, magnitudes: distribution };
  }
  return { first, ...counts, ...distribution };
}

function sheet({ value, tensor }: Chosen, statistics: Statistics): string {
  const { distribution: spread, zeros, nans, infinities } = statistics;
  const of = isComplex(tensor) ? ' magnitude' : '';
  const rows = [
    ['type', `${tensor.elementType} ${formatShape(tensor.shape)}`],
    ['values', formatTensorValues(tensor, FIRST_VALUES)],
  ];
  if (spread) {
    const keys = ['min', 'max', 'mean', 'deviation'] as const;
    rows.push(...keys.map((key) => [key + of, formatMeasure(spread[key], 7)]));
  }
  if (tensor.elementType !== 'string') {
    rows.push(['zeros, NaN, Inf', [zeros, nans, infinities].map(formatCount).join(', ')]);
  }
  return formatTable([[value.name]]) + formatTable(rows, '  ');
}
