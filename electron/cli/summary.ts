import type { Command } from 'commander';
import { countOperators, takeCensus } from '../analysis/census';
import { formatBytes, formatCount, printable } from '../contract/wording';
import type { Document } from '../document/document';
import type { Declaration, Operation } from '../model/model';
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
  const { own, delegated } = takeCensus(model);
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
    ...tally(own),
    delegated: delegated.length > 0 ? tally(delegated) : undefined,
    inputs: inputs.map(typed),
    outputs: outputs.map(typed),
    warnings: model.warnings.map(({ message }) => message),
  };
}

function tally(operations: readonly Operation[]): object {
  const counts = countOperators({ operations }).map(({ name, count }) => [name, count]);
  return { operations: operations.length, operators: Object.fromEntries(counts) };
}

function asText(document: Document): string {
  const { formatLabel, inputs, outputs } = document.model;
  const { own, delegated } = takeCensus(document.model);
  const counts = (operations: readonly Operation[]): string[][] =>
    countOperators({ operations }).map(({ name, count }) => [name, formatCount(count)]);
  const typed = (value: Declaration): string[] => [value.name, formatType(value.type)];
  const section = (title: string, rows: string[][]): string =>
    rows.length > 0 ? `\n${title}\n${formatTable(rows, '  ')}` : '';
  const facts = [
    ['Format', formatLabel],
    ['Size', formatBytes(document.file.size)],
    ['Operations', formatCount(own.length)],
    ...(delegated.length > 0 ? [['In delegates', formatCount(delegated.length)]] : []),
    ...(document.model.properties[0]?.properties ?? []).map((each) => [each.name, each.value]),
  ];
  return [
    `${printable(document.file.name)}\n${formatTable(facts, '  ')}`,
    section('Inputs', inputs.map(typed)),
    section('Outputs', outputs.map(typed)),
    section('Operators', counts(own)),
    section('Operators in delegates', counts(delegated)),
  ].join('');
}
