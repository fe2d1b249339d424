import type { Command } from 'commander';
import { formatFigure } from '../analysis/bounds';
import { takeCensus, type Tally } from '../analysis/census';
import { parametersOf } from '../analysis/cost/parameters';
import { formatBytes, formatCount, printable } from '../contract/wording';
import type { Document } from '../document/document';
import { typedName } from '../document/products/typed-name';
import type { Declaration, Model, PropertyGroup } from '../model/model';
import { formatType } from '../model/value-type';
import { emit, modelCommand, openModel, toJson, type OutputOptions } from './command';
import { formatTable } from './table';

interface Options extends OutputOptions {
  readonly metadata?: boolean;
}

export function summaryCommand(): Command {
  return modelCommand(
    'summary',
    "Print a model's format, inputs, outputs and operator counts.",
    'netloupe summary model.onnx --json',
  )
    .option('--metadata', 'add all that the file says about the model; in JSON, long lists in full')
    .action(async (file: string, options: Options) => {
      const document = await openModel(file);
      const { model } = document;
      const text = options.json
        ? toJson({ ...asData(document), metadata: options.metadata && metadataOf(model) })
        : asText(document, options);
      emit(text, options);
    });
}

function asData(document: Document): object {
  const { model } = document;
  const { own, delegated } = takeCensus(model);
  const { inputs, outputs } = model;
  const typed = ({ name, type }: Declaration): object => typedName(name, type);
  return {
    format: model.format,
    bytes: document.file.size,
    ...tally(own),
    tensors: model.isWeightsOnly ? model.values.length : undefined,
    delegated: delegated.operations > 0 ? tally(delegated) : undefined,
    inputs: inputs.map(typed),
    outputs: outputs.map(typed),
    warnings: model.warnings.map(({ message }) => message),
  };
}

function metadataOf({ properties: groups, lists = [] }: Model): object[] {
  return groups.flatMap(({ title, properties }) =>
    properties.map(({ name, value, list }) => ({
      group: title,
      name,
      value: list ? lists[list.id].read() : value,
    })),
  );
}

function tally({ operations, operators }: Tally): object {
  const counts = operators.map(({ name, count }) => [name, count]);
  return { operations, operators: Object.fromEntries(counts) };
}

function asText(document: Document, { metadata }: Options): string {
  const { formatLabel, inputs, outputs } = document.model;
  const { own, delegated } = takeCensus(document.model);
  const counts = ({ operators }: Tally): string[][] =>
    operators.map(({ name, count }) => [name, formatCount(count)]);
  const typed = (value: Declaration): string[] => [value.name, formatType(value.type)];
  const section = (title: string, rows: string[][]): string =>
    rows.length > 0 ? `\n${title}\n${formatTable(rows, '  ')}` : '';
  const [first, ...further] = document.model.properties;
  const rowsOf = (group?: PropertyGroup): string[][] =>
    group?.properties.map(({ name, value, list }) => [
      name,
      list ? `${value}: ${list.start}` : value,
    ]) ?? [];
  const facts = [
    ['Format', formatLabel],
    ['Size', formatBytes(document.file.size)],
    document.model.isWeightsOnly
      ? ['Tensors', formatCount(document.model.values.length)]
      : ['Operations', formatCount(own.operations)],
    ['Parameters', formatFigure(parametersOf(document.model).total, formatCount)],
    ...(delegated.operations > 0 ? [['In delegates', formatCount(delegated.operations)]] : []),
    ...rowsOf(first),
  ];
  return [
    `${printable(document.file.name)}\n${formatTable(facts, '  ')}`,
    section('Inputs', inputs.map(typed)),
    section('Outputs', outputs.map(typed)),
    section('Operators', counts(own)),
    section('Operators in delegates', counts(delegated)),
    ...(metadata ? further.map((group) => section(printable(group.title), rowsOf(group))) : []),
  ].join('');
}
