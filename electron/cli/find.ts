import type { Command } from 'commander';
import { search } from '../analysis/search';
import type { ElementRef } from '../contract/element';
import type { Document } from '../document/document';
import { listed, listingAsCsv, type Listed } from '../document/products/listing';
import { InputError } from '../io/input-error';
import { assumptionsFrom, withAssumptionOptions, type AssumptionOptions } from './assumptions';
import {
  Refusal,
  emit,
  extensionOf,
  modelCommand,
  openModel,
  toJson,
  withProgress,
} from './command';
import type { OutputOptions } from './command';
import { formatTable } from './table';

interface Options extends OutputOptions, AssumptionOptions {
  readonly infer?: boolean;
}

const LANGUAGE = `
Queries:
  layer3 conv            words in a name or operator, in any case; * is a wildcard
  /layers\\.\\d+/mlp/      a regular expression
  op:Conv attr:group>1   fields: name, op, family, domain, attr, reads, writes, in, meta
  dtype:int64 rank>4     fields of tensors: dtype, rank, shape, dim, size, users
  is:weight              or operation, value, input, output, constant, dynamic, unused, warned
  conv -op:Constant      a minus excludes; put -- before a query that starts with one
  MatMul > Add > Gelu    a chain of operations, each reading the one before`;

export function findCommand(): Command {
  const command = modelCommand(
    'find',
    'Find operations, values and weights in all graphs.',
    'netloupe find model.onnx "op:Conv attr:group>1"',
  );
  return withAssumptionOptions(command)
    .option('--infer', 'search inferred types too, as --input and --dim do')
    .argument('<query...>', 'what to find; quote it, since the shell acts on > and *')
    .addHelpText('after', LANGUAGE)
    .action(async (file: string, query: string[], options: Options) => {
      const document = await openModel(file);
      if (options.infer || options.input || options.dim) {
        const assumptions = assumptionsFrom(options, document.model);
        withProgress('inferring types', document.topics.types.assume(assumptions));
      }
      const found = elementsMatching(query.join(' '), document);
      const hits = found.map((element) => listed(document.paths, element));
      if (hits.length === 0 && !options.json) console.error('Nothing matches.');
      emit(format(hits, options), options);
    });
}

function format(hits: readonly Listed[], options: Options): string {
  if (options.json) return toJson(hits);
  if (extensionOf(options) === 'csv') return listingAsCsv(hits);
  return formatTable(
    hits.map(({ operator, kind, path, type }) => [operator ?? `(${kind})`, path, type ?? '']),
  );
}

export function elementsMatching(text: string, { model }: Document): ElementRef[] {
  try {
    return search(model, { text });
  } catch (error) {
    throw error instanceof InputError ? new Refusal(`cannot search: ${error.message}`) : error;
  }
}
