import type { Command } from 'commander';
import { formatBytes, formatCount, printable } from '../contract/wording';
import type { Document } from '../document/document';
import type { Declaration } from '../model/model';
import { formatType } from '../model/value-type';
import { emit, modelCommand, openModel, toJson, type OutputOptions } from './command';
import { formatTable } from './table';

export function summaryCommand(): Command {
  return modelCommand(
    'summary',
    "Print a model's format, inputs, outputs and operator counts.",
    'netloupe summary model.onnx --json',
  ).action(async (file: string, options: OutputOptions) => {
    const document = await openModel(file);
    emit(options.json ? toJson(asData(document)) : asText(document), options, document);
  });
}

function asData(document: Document): object {
  const { model } = document;
  const { operations, operators } = document.overview();
  const { inputs, outputs } = model;
  const typed = ({ name, type }: Declaration): object => {
    const tensor = type?.kind === 'tensor' ? type : undefined;
    return {
      name,
      dtype: tensor?.elementType ?? null,
      shape: tensor?.shape ?? null,
      type: formatType(type),
    };
  };
  return {
    format: model.format,
    operations,
    operators: Object.fromEntries(operators.map(({ name, count }) => [name, count])),
    inputs: inputs.map(typed),
    outputs: outputs.map(typed),
    warnings: model.warnings.map(({ message }) => message),
  };
}

function asText(document: Document): string {
  const { name, formatLabel, operations, operators } = document.overview();
  const { inputs, outputs } = document.model;
  const typed = (value: Declaration): string[] => [value.name, formatType(value.type)];
  const section = (title: string, rows: string[][]): string =>
    rows.length > 0 ? `\n${title}\n${formatTable(rows, '  ')}` : '';
  const facts = [
    ['Format', formatLabel],
    ['Size', formatBytes(document.file.size)],
    ['Operations', formatCount(operations)],
    ...(document.model.properties[0]?.properties ?? []).map((each) => [each.name, each.value]),
  ];
  return [
    `${printable(name)}\n${formatTable(facts, '  ')}`,
    section('Inputs', inputs.map(typed)),
    section('Outputs', outputs.map(typed)),
    section(
      'Operators',
      operators.map((operator) => [operator.name, formatCount(operator.count)]),
    ),
  ].join('');
}
