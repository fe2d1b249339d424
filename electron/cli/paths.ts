import type { Command } from 'commander';
import type { ElementRef } from '../contract/element';
import { printable } from '../contract/wording';
import type { Document } from '../document/document';
import { leafCount, leafElement } from '../model/leaves';
import { Refusal, emit, modelCommand, openModel, toJson, type OutputOptions } from './command';
import { formatTable } from './table';

interface PathsOptions extends OutputOptions {
  readonly resolve?: string;
  readonly debugInfo?: string;
}

interface Row {
  readonly path: string;
  /** Null for what is no operation. */
  readonly operator: string | null;
  readonly components: readonly object[] | null;
  readonly handles: readonly number[];
}

const NOT_ALL_FOUND = 1;

export function pathsCommand(): Command {
  return modelCommand(
    'paths',
    'List the structure path of every operation, or resolve one.',
    'netloupe paths model.mlpackage --resolve "conv_1:conv"',
  )
    .option('--resolve <path>', 'a path in any spelling, a debug symbol or a debug handle')
    .option('--debug-info <file>', 'take debug handles from this file')
    .action(async (file: string, options: PathsOptions) => {
      const document = await openModel(file);
      if (options.debugInfo !== undefined) attach(document, options.debugInfo);
      const elements =
        options.resolve === undefined
          ? Array.from({ length: leafCount(document.model) }, (_, id) =>
              leafElement(document.model, id),
            )
          : resolve(document, options.resolve);
      const rows = elements.map((element) => describe(document, element));
      emit(options.json ? toJson(rows) : asText(rows), options);
    });
}

function attach(document: Document, file: string): void {
  const notice = document.paths.attach(file);
  if (!notice) throw new Refusal(`cannot use ${file}: it is missing, or no file of debug handles`);
  if (notice.tone === 'warning') console.error(`warning: ${printable(notice.text)}`);
}

/** Of a path that the model lacks, the deepest part that exists. */
function resolve(document: Document, text: string): ElementRef[] {
  const match = document.paths.resolve(text) ?? {
    hits: [],
    fault: `Nothing has the path ${text}.`,
  };
  if (match.hits.length === 0) throw new Refusal(match.fault);
  if (match.fault) {
    console.error(`netloupe: ${printable(match.fault)}`);
    process.exitCode = NOT_ALL_FOUND;
  }
  return match.hits.map(({ element }) => element);
}

function describe({ model, paths }: Document, element: ElementRef): Row {
  return {
    path: paths.textOf(element),
    operator: element.kind === 'operation' ? model.operations[element.id].operator.name : null,
    components: paths.componentsOf(element) ?? null,
    handles: paths.handlesOf(element),
  };
}

/** The path comes last, since it is the one column that may be of any length. */
function asText(rows: readonly Row[]): string {
  const hasHandles = rows.some(({ handles }) => handles.length > 0);
  return formatTable(
    rows.map(({ operator, handles, path }) => [
      operator ?? '-',
      ...(hasHandles ? [handles.join(',') || '-'] : []),
      path,
    ]),
  );
}
