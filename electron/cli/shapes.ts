import type { Command } from 'commander';
import { isInferred, typesOf } from '../analysis/types';
import type { TypedName } from '../contract/outputs-api';
import { printable } from '../contract/wording';
import type { Document } from '../document/document';
import { typedName } from '../document/products/typed-name';
import { finish } from '../model/job';
import type { Value } from '../model/model';
import type { Conflict, Typing } from '../model/typing';
import { assumptionsFrom, withAssumptionOptions, type AssumptionOptions } from './assumptions';
import { emit, modelCommand, openModel, toJson, type OutputOptions } from './command';
import { formatTable } from './table';

interface Row extends TypedName {
  readonly inferred: boolean;
  readonly path: string;
}

const FINDINGS = 1;

export function shapesCommand(): Command {
  const command = modelCommand(
    'shapes',
    'Print the type of every value, inferring what an ONNX file does not store.',
    'netloupe shapes model.onnx --input image=1,3,224,224 --dim batch=8',
  );
  return withAssumptionOptions(command).action(printShapes);
}

async function printShapes(
  file: string,
  options: OutputOptions & AssumptionOptions,
): Promise<void> {
  const document = await openModel(file);
  const { model } = document;
  const inference = finish(typesOf(model, assumptionsFrom(options, model)));

  const values = model.values.toSorted((a, b) => a.graph - b.graph);
  const rows = values.map((value) => describe(document, inference, value));
  const cells = (): string[][] =>
    rows.map(({ name, path, type, inferred }, i) => [
      values[i].graph === model.mainGraph ? name : path,
      type,
      inferred ? 'inferred' : '',
    ]);
  emit(options.json ? toJson(rows) : formatTable(cells()), options);

  for (const conflict of inference.conflicts) console.error(explain(document, conflict));
  if (inference.conflicts.length > 0) process.exitCode = FINDINGS;
}

function describe(document: Document, typing: Typing, value: Value): Row {
  const type = typing.typeOf(value.id);
  const { type: text, ...named } = typedName(value.name, type);
  return {
    ...named,
    inferred: isInferred(value.type, type),
    type: text,
    path: document.paths.textOf({ kind: 'value', id: value.id }),
  };
}

function explain({ model, paths }: Document, { operation, message }: Conflict): string {
  const path = paths.textOf({ kind: 'operation', id: operation });
  return printable(`conflict: ${model.operations[operation].operator.name} at ${path}: ${message}`);
}
