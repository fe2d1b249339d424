import type { DocumentApi } from '../contract/api';
import { summariseCut, summariseKept, type CutPreview } from '../contract/outputs-api';
import type { CutRequest } from '../contract/saving';
import { toJson, formatTable } from '../export/text';
import { run, refusing, wholeNumber } from './command';
import {
  CommandError,
  elementAt,
  ModelCommand,
  openModel,
  printBeside,
  saveTo,
  type OutputOptions,
} from './command';

interface ExtractOptions extends OutputOptions {
  readonly from?: readonly string[];
  readonly to?: readonly string[];
  readonly select?: readonly string[];
  readonly match?: string;
  readonly margin: number;
  readonly anonymous?: boolean;
}

const BY_ENDS = ['from', 'to'];

export const extractCommand = new ModelCommand(
  'extract',
  'Cut a part out of an ONNX model, as a model that runs. Without -o, say what it would hold.',
  'netloupe extract model.onnx --from hidden_3 --to hidden_4 -o part.onnx',
)
  .option('--from <values...>', 'where it starts, by name or path; else at the inputs')
  .option('--to <values...>', 'where it ends; else at the outputs')
  .exclusive('--select <paths...>', 'operations or groups, by name or path', BY_ENDS)
  .exclusive('--match <query>', 'the operations that a search finds', BY_ENDS)
  .option('--margin <steps>', 'grow the selection by so many steps each way', wholeNumber(0), 0)
  .option('--anonymous', 'replace all that the part can run without, and list what is kept')
  .action(extract);

async function extract(file: string, options: ExtractOptions): Promise<void> {
  if (options.margin > 0 && !selects(options)) {
    throw new CommandError('--margin goes with --select or --match');
  }
  const document = await openModel(file);
  const isAnonymous = options.anonymous ?? false;
  const request = await requestOf(options, document.api);
  const preview = await refusing(`cannot cut ${file}`, () =>
    run('planning', document.api.outputs.previewCut(request, isAnonymous)),
  );
  if (options.output !== undefined) {
    await saveTo(options.output, { what: 'cut', kind: 'onnx', request, isAnonymous }, document);
  }
  printBeside(options.json ? toJson(preview) : describe(preview), options);
}

function selects({ select, match }: ExtractOptions): boolean {
  return select !== undefined || match !== undefined;
}

async function requestOf(options: ExtractOptions, api: DocumentApi): Promise<CutRequest> {
  const { from = [], to = [], select = [], match = '', margin } = options;
  if (!selects(options)) return { from, to };
  const named = select.map((text) => elementAt(text, api));
  const { rows } = await refusing('cannot search', () =>
    api.model.search({ text: match }, { start: 0, count: Infinity }),
  );
  const found = rows.map(({ element }) => element);
  return { elements: [...named, ...found.filter(({ kind }) => kind === 'operation')], margin };
}

function describe(preview: CutPreview): string {
  const { inputs, outputs, kept } = preview;
  const rows = [
    ...inputs.map(({ name, type }) => ['input', name, type]),
    ...outputs.map(({ name, type }) => ['output', name, type]),
  ];
  const contents = `${summariseCut(preview)}\n${formatTable(rows, '  ')}`;
  if (!kept) return contents;
  const keptRows = kept.map(({ use, values }) => [use, values.join('; ')]);
  return `${contents}${summariseKept(kept)}\n${formatTable(keptRows, '  ')}`;
}
