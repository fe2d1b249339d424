import fs from 'node:fs';
// The commands that list what a file holds.
import type { DocumentApi } from '../contract/api';
import type { Attachment } from '../contract/attachments-api';
import type { ElementRef } from '../contract/element';
import { printable } from '../contract/wording';
import { assumptionsFrom, type AssumptionOptions } from './assumptions';
import { saveTo, run, refusing, printReport, openModel, ModelCommand, formatOf } from './command';
import { extensionOf, CommandError, FINDINGS, type OutputOptions } from './command';

interface FindOptions extends OutputOptions, AssumptionOptions {
  readonly infer?: boolean;
}

interface PathsOptions extends OutputOptions {
  readonly resolve?: string;
  readonly debugInfo?: string;
}

interface TensorsOptions extends OutputOptions {
  readonly dequantize?: boolean;
  readonly codes?: boolean;
}

const LANGUAGE = `
Queries:
  layer3 conv            words in a name or operator, in any case; * is a wildcard
  /layers\\.\\d+/mlp/      a regular expression
  op:Conv attr:group>1   fields: name, op, family, domain, attr, reads, writes, in, meta
  dtype:int64 rank>4     fields of tensors: dtype, rank, shape, dim, size, users
  is:weight              or operation, value, input, output, constant, dynamic, unused, warned
  block:attention        the standard blocks of a kind; with other terms, the operations in them
  conv -op:Constant      a minus excludes; put -- before a query that starts with one
  MatMul > Add > Gelu    a chain of operations, each reading the one before`;

export const summaryCommand = new ModelCommand(
  'summary',
  "Print a model's architecture, format, inputs, outputs and operator counts.",
  'netloupe summary model.onnx --json',
)
  .option('--metadata', 'add all that the file says about the model; in JSON, long lists in full')
  .action(async (file: string, options: OutputOptions & { metadata?: boolean }) => {
    const { reports } = (await openModel(file)).api;
    printReport(reports.summary(formatOf(options), options.metadata ?? false), options);
  });

export const findCommand = new ModelCommand(
  'find',
  'Find operations, values, weights and blocks in all graphs.',
  'netloupe find model.onnx "op:Conv attr:group>1"',
)
  .sizeOptions()
  .option('--infer', 'search inferred types too, as --input and --dim do')
  .argument('<query...>', 'what to find; quote it, since the shell acts on > and *')
  .addHelpText('after', LANGUAGE)
  .action(async (file: string, query: string[], options: FindOptions) => {
    const document = await openModel(file);
    const infers = options.infer || options.input || options.dim;
    const types = infers ? assumptionsFrom(options, document.api) : undefined;
    const { reports } = await run('inferring types', document.at({ types }));
    const report = await refusing('cannot search', () =>
      reports.search(formatOf(options), query.join(' ')),
    );
    printReport(report, options);
  });

export const pathsCommand = new ModelCommand(
  'paths',
  'List the structure path of every operation, or resolve one.',
  'netloupe paths model.mlpackage --resolve "conv_1:conv"',
)
  .option(
    '--resolve <text>',
    'a path, name, debug symbol, handle or error message; - reads a log from standard input',
  )
  .option('--debug-info <file>', 'take debug handles from this file')
  .action(async (file: string, options: PathsOptions) => {
    const document = await openModel(file);
    const attachments =
      options.debugInfo === undefined ? [] : [await loadHandles(options.debugInfo, document.api)];
    const api = await run('reading handles', document.at({ attachments }));
    const elements = options.resolve === undefined ? undefined : resolve(options.resolve, api);
    printReport(api.reports.paths(formatOf(options), elements), options);
  });

async function loadHandles(file: string, { attachments }: DocumentApi): Promise<Attachment> {
  const attachment: Attachment = { file, kind: 'handles' };
  const notice = await run('reading handles', attachments.load(attachment));
  if (!notice)
    throw new CommandError(`cannot use ${file}: it is missing, or no file of debug handles`);
  if (notice.tone === 'warning') console.error(`warning: ${printable(notice.text)}`);
  return attachment;
}

const STANDARD_INPUT = 0;

/** Resolves a path or a message; a path that the model lacks, to the deepest part that exists. */
function resolve(given: string, { model }: DocumentApi): ElementRef[] {
  const text = given === '-' ? fs.readFileSync(STANDARD_INPUT, 'utf8').trim() : given;
  const { hits, error } = model.resolvePath(text) ?? {
    hits: [],
    error: `Nothing has the path ${text}.`,
  };
  if (hits.length === 0) throw new CommandError(error);
  if (error) {
    console.error(`netloupe: ${printable(error)}`);
    process.exitCode = FINDINGS;
  }
  return hits.map(({ element }) => element);
}

export const tensorsCommand = new ModelCommand(
  'tensors',
  'List the weights. With names, give their statistics, or save one with -o x.npy or -o x.csv.',
  'netloupe tensors model.onnx conv1.weight -o conv1.npy',
)
  .argument('[names...]', 'names or structure paths of tensors')
  .option('--dequantize', 'apply scale and zero point')
  .exclusive('--codes', 'give the codes of a weight that is listed expanded', ['dequantize'])
  .action(async (file: string, names: string[], options: TensorsOptions) => {
    const document = await openModel(file);
    const { weights, reports } = document.api;
    const form = options.dequantize ? 'dequantized' : options.codes ? 'stored' : undefined;
    const kind = extensionOf(options);
    if (options.output && (kind === 'npy' || kind === 'csv')) {
      const tensor = weights.resolve({ names, form });
      return saveTo(options.output, { what: 'tensor', kind, tensor, slice: [] }, document);
    }
    printReport(
      await run('reading weights', reports.tensors(formatOf(options), { names, form })),
      options,
    );
  });
