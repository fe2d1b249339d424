import { Option } from 'commander';
import type { DocumentApi } from '../contract/api';
import type { ElementRef } from '../contract/element';
import { summariseCut, summariseKept, type CutPreview } from '../contract/outputs-api';
import type { InputFile } from '../contract/run-api';
import type { CutRequest } from '../contract/saving';
import { toJson, formatTable } from '../export/text';
import { assumptionsFrom, type AssumptionOptions } from './assumptions';
import { onlyOne, run, refusing, wholeNumber } from './command';
import {
  CommandError,
  elementAt,
  ModelCommand,
  openModel,
  printBeside,
  saveTo,
  type OutputOptions,
} from './command';
import { addInput } from './run';

interface ExtractOptions extends OutputOptions, AssumptionOptions {
  readonly from?: readonly string[];
  readonly to?: readonly string[];
  readonly select?: readonly string[];
  readonly match?: string;
  readonly margin: number;
  readonly anonymous?: boolean;
  readonly withInputs?: boolean;
  readonly inputs?: readonly InputFile[];
}

const BY_ENDS = ['from', 'to'];

export const extractCommand = new ModelCommand(
  'extract',
  'Cut a part out of an ONNX model, as a model that runs. Without -o, say what it would hold.',
  'netloupe extract model.onnx --from hidden_3 --to hidden_4 -o part.onnx',
)
  .option('--from <values...>', 'where it starts, by name or path; else at the inputs')
  .option('--to <values...>', 'where it ends; else at the outputs')
  .exclusive(
    '--select <paths...>',
    'operations or groups, by path or by the name that the window shows',
    BY_ENDS,
  )
  .exclusive('--match <query>', 'the operations that a search finds', BY_ENDS)
  .option('--margin <steps>', 'grow the selection by so many steps each way', wholeNumber(0), 0)
  .option('--anonymous', 'replace all that the part can run without, and list what is kept')
  .exclusive('--with-inputs', 'run the model, and save the part’s inputs as NAME.inputs.npz', [
    'anonymous',
  ])
  .addOption(
    new Option('--inputs <[name=]file>', 'the model’s inputs for that run; others are generated')
      .argParser(addInput)
      .implies({ withInputs: true })
      .conflicts('anonymous'),
  )
  .sizeOptions()
  .action(extract);

async function extract(file: string, options: ExtractOptions): Promise<void> {
  if (options.margin > 0 && !selects(options)) {
    throw new CommandError('--margin goes with --select or --match');
  }
  const document = await openModel(file);
  const isAnonymous = options.anonymous ?? false;
  const request = await requestOf(options, document.api);
  const { withInputs, inputs = [] } = options;
  const sizes = assumptionsFrom(options, document.api);
  const context = { types: sizes, run: withInputs ? { sizes, inputs } : undefined };
  const preview = await refusing(`cannot cut ${file}`, async () => {
    const { outputs } = await run(withInputs ? 'running' : 'planning', document.at(context));
    return run('planning', outputs.previewCut(request, isAnonymous, withInputs));
  });
  if (options.output !== undefined) {
    const saving = { what: 'cut', kind: 'onnx', request, isAnonymous, withInputs } as const;
    await saveTo(options.output, saving, document, context);
  }
  printBeside(options.json ? toJson(preview) : describe(preview), options);
}

function selects({ select, match }: ExtractOptions): boolean {
  return select !== undefined || match !== undefined;
}

async function requestOf(options: ExtractOptions, api: DocumentApi): Promise<CutRequest> {
  const { from = [], to = [], select = [], match = '', margin } = options;
  if (!selects(options)) return { from, to };
  const named = select.map((text) => selectedBy(text, api));
  const { rows } = await refusing('cannot search', () =>
    api.model.search({ text: match }, { start: 0, count: Infinity }),
  );
  const found = rows.map(({ element }) => element);
  return { elements: [...named, ...found.filter(({ kind }) => kind === 'operation')], margin };
}

/** A path or a name in the file comes before what the window makes of it. */
function selectedBy(text: string, api: DocumentApi): ElementRef {
  const { hits = [], error } = api.model.resolvePath(text) ?? {};
  const isExact = hits.length > 0 && !error;
  const shown = isExact ? [] : api.outputs.shownAs(text);
  return shown.length > 0 ? onlyOne(shown, text, api) : elementAt(text, api);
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
