import { Option, type Command } from 'commander';
import { explainCodes } from '../analysis/weights/codes';
import { statisticsOf } from '../analysis/weights/statistics';
import { bytesInFile, formsOf, type ValueWithData } from '../analysis/weights/stored';
import type { Statistics, TensorForm } from '../contract/weights-api';
import { counted, formatBytes, formatCount, formatMeasure } from '../contract/wording';
import type { Document } from '../document/document';
import { InputError } from '../io/input-error';
import { isComplex } from '../model/tensor/chunks';
import { formatTensorValues } from '../model/tensor/format-values';
import { elementCount, unreadableTensor, type Tensor } from '../model/tensor/tensor';
import { formatShape } from '../model/value-type';
import {
  Refusal,
  emit,
  extensionOf,
  modelCommand,
  openModel,
  saveTo,
  toJson,
  withProgress,
} from './command';
import type { OutputOptions } from './command';
import { formatTable } from './table';

interface Options extends OutputOptions {
  readonly dequantize?: boolean;
  readonly codes?: boolean;
}

/** A value's data in the form that was asked for. */
interface Chosen {
  readonly value: ValueWithData;
  readonly form: TensorForm;
  readonly tensor: Tensor;
  readonly bytes: number | null;
}

const FIRST_VALUES = 8;

export function tensorsCommand(): Command {
  return modelCommand(
    'tensors',
    'List the weights. With names, give their statistics, or save one with -o x.npy or -o x.csv.',
    'netloupe tensors model.onnx conv1.weight -o conv1.npy',
  )
    .argument('[names...]', 'names or structure paths of tensors')
    .option('--dequantize', 'apply scale and zero point')
    .addOption(
      new Option('--codes', 'give the codes of a weight that is listed expanded').conflicts(
        'dequantize',
      ),
    )
    .action(async (file: string, names: string[], options: Options) => {
      const document = await openModel(file);
      const chosen = choose(document, names, options);
      const kind = extensionOf(options);
      if (options.output && (kind === 'npy' || kind === 'csv')) {
        await save(document, chosen, kind, options.output);
      } else if (names.length === 0) {
        const text = options.json
          ? toJson(chosen.map((each) => header(document, each)))
          : list(chosen);
        emit(text, options);
      } else {
        emit(describe(document, chosen, options), options);
      }
    });
}

function choose(document: Document, names: readonly string[], options: Options): Chosen[] {
  const { model } = document;
  const bytes = bytesInFile(model);
  const all = [...bytes.keys()];
  const bearing = (name: string): ValueWithData[] => {
    const named = all.filter((value) => value.name === name);
    if (named.length > 0) return named;
    const atPath = all.find(({ id }) => document.paths.textOf({ kind: 'value', id }) === name);
    if (atPath) return [atPath];
    throw new Refusal(`there is no tensor “${name}”; “netloupe tensors FILE” lists them`);
  };
  return (names.length > 0 ? names.flatMap(bearing) : all).map((value) => {
    const { stored, dequantized } = formsOf(model, value);
    const wantsReals = options.dequantize || (value.tensor !== stored && !options.codes);
    const reason = options.dequantize && !stored.fault && explainCodes(model, value);
    const reals = reason ? unreadableTensor(stored, reason) : dequantized;
    const tensor = (wantsReals && reals) || stored;
    const form = tensor === stored ? 'stored' : 'dequantized';
    return { value, form, tensor, bytes: bytes.get(value) ?? null };
  });
}

function save(
  document: Document,
  chosen: Chosen[],
  kind: 'npy' | 'csv',
  target: string,
): Promise<void> {
  if (chosen.length !== 1) {
    const found = counted(chosen.length, 'tensor');
    throw new Refusal(`a .${kind} file holds one tensor, not ${found}; name one, or give its path`);
  }
  const [{ value, form, tensor: data }] = chosen;
  if (data.fault) throw new Refusal(`“${value.name}” cannot be saved: ${data.fault}`);
  const tensor = { value: value.id, form };
  return saveTo(target, { what: 'tensor', kind, tensor, slice: [] }, document);
}

function header(document: Document, { value, tensor, bytes }: Chosen): object {
  return {
    name: value.name,
    dtype: tensor.elementType ?? null,
    shape: tensor.shape,
    bytes,
    path: document.paths.textOf({ kind: 'value', id: value.id }),
    error: tensor.fault,
  };
}

function list(chosen: readonly Chosen[]): string {
  const total = chosen.reduce((sum, { bytes }) => sum + (bytes ?? 0), 0);
  const rows = chosen.map(({ value, tensor, bytes }) => [
    value.name,
    tensor.elementType ?? '?',
    formatShape(tensor.shape),
    bytes === null ? '?' : formatBytes(bytes),
    tensor.fault ? `unreadable: ${tensor.fault}` : '',
  ]);
  return `${formatTable(rows)}${counted(chosen.length, 'tensor')}, ${formatBytes(total)}\n`;
}

/** One that cannot be read says why, and leaves the others their answers. */
function describe(document: Document, chosen: readonly Chosen[], { json }: Options): string {
  const answers = chosen.map((each) => {
    const { value, tensor } = each;
    try {
      const statistics = withProgress(`reading ${value.name}`, statisticsOf(tensor));
      return json
        ? { ...header(document, each), ...figures(tensor, statistics) }
        : sheet(each, statistics);
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof InputError)) throw error;
      process.exitCode = 1;
      return json
        ? { ...header(document, each), error: error.message }
        : formatTable([[value.name, `unreadable: ${error.message}`]]);
    }
  });
  return json ? toJson(answers) : answers.join('\n');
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
