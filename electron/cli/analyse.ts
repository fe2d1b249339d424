// The commands that work something out about a model.
import path from 'node:path';
import { InvalidArgumentError } from 'commander';
import type { Attachment } from '../contract/attachments-api';
import type { Aggregation } from '../contract/measures-api';
import { isTarget, type Target } from '../contract/targets';
import { Changes } from '../document/changes';
import { FileSource } from '../io/file-source';
import { reasonOf } from '../io/input-error';
import { assumptionsFrom, type AssumptionOptions } from './assumptions';
import { wholeNumber, run, refusing, printReport, openQuietly, openModel } from './command';
import { ModelCommand, formatOf, CommandError, type OutputOptions } from './command';

type SizedOptions = OutputOptions & AssumptionOptions;

interface CheckOptions extends SizedOptions {
  readonly supported?: string;
  readonly for?: readonly Target[];
  readonly weights: boolean;
  readonly strict?: boolean;
}

interface ProfileOptions extends OutputOptions, Partial<Aggregation> {
  readonly top: number;
  readonly decimal?: Attachment['decimalMark'];
}

interface DiffOptions extends OutputOptions {
  readonly tolerance: number;
  readonly top: number;
}

const TARGET_EXAMPLES = 'neural-engine, float16, or a system such as ios17 or macos14';

export const shapesCommand = new ModelCommand(
  'shapes',
  'Print the type of every value, inferring what the file does not store.',
  'netloupe shapes model.onnx --input image=1,3,224,224 --dim batch=8',
)
  .sizeOptions()
  .runOptions()
  .action(async (file: string, options: SizedOptions) => {
    const { api } = await openModel(file);
    const job = api.reports.shapes(formatOf(options), assumptionsFrom(options, api));
    printReport(await run('inferring', job), options);
  });

export const blocksCommand = new ModelCommand(
  'blocks',
  'List the standard blocks of the main graph, such as attention, MLPs and norms.',
  'netloupe blocks model.onnx --json',
)
  .sizeOptions()
  .action(async (file: string, options: SizedOptions) => {
    const { api } = await openModel(file);
    const job = api.reports.blocks(formatOf(options), assumptionsFrom(options, api));
    printReport(await run('finding blocks', job), options);
  });

export const costCommand = new ModelCommand(
  'cost',
  'Count parameters, weight bytes, multiply-accumulates (MACs), peak memory and the KV cache.',
  'netloupe cost model.onnx --dim batch=8 --top 10',
)
  .option('--top <count>', 'also list this many of the costliest operations', wholeNumber(1))
  .sizeOptions()
  .runOptions()
  .action(async (file: string, options: SizedOptions & { top?: number }) => {
    const { api } = await openModel(file);
    const job = api.reports.cost(formatOf(options), assumptionsFrom(options, api), options.top);
    printReport(await run('counting', job), options);
  });

export const checkCommand = new ModelCommand(
  'check',
  'Find what is broken in a model. Ends with status 1 if there are errors or warnings.',
  'netloupe check model.onnx --supported ops.txt --dim batch=8',
)
  .option('--supported <file>', 'a list of the operators that your runtime has')
  .option('--for <target>', `what stands in the way of ${TARGET_EXAMPLES}; repeatable`, addTarget)
  .option('--no-weights', 'leave out the rules that read all weights')
  .option('--strict', 'end with status 1 for notes too')
  .sizeOptions()
  .action(async (file: string, options: CheckOptions) => {
    // The warnings are among the findings.
    const { api } = await openQuietly(file);
    const supported: Attachment | undefined =
      options.supported === undefined ? undefined : { file: options.supported, kind: 'supported' };
    const checks = {
      assumptions: assumptionsFrom(options, api),
      supported,
      targets: options.for,
      readsWeights: options.weights,
    };
    const job = api.reports.checks(formatOf(options), checks, options.strict ?? false);
    printReport(await run('checking', job), options);
  });

export const profileCommand = new ModelCommand(
  'profile',
  'Lay measurements on the operations, and list the worst. “-o x.csv” saves them all.',
  'netloupe profile model.onnx onnxruntime_profile.json --top 10',
)
  .argument('<profile>', 'an ONNX Runtime profile, a Core ML compute plan, or a CSV or JSON table')
  .option('--top <count>', 'how many rows each list shows', wholeNumber(1), 20)
  .choice('--decimal <mark>', 'the decimal mark of a table that leaves it open', ['.', ','])
  .choice('--combine <how>', "how a table's rows make a total", ['sum', 'worst'])
  .choice('--worst <end>', "which end of a table's numbers is bad", ['high', 'low'])
  .action(async (model: string, file: string, options: ProfileOptions) => {
    const { top, combine, worst, decimal: decimalMark } = options;
    const { api } = await openModel(model);
    await refusing(`cannot open ${file}`, () => new FileSource(file));
    const attachment: Attachment = {
      file,
      kind: 'overlay',
      aggregation: { combine, worst },
      decimalMark,
    };
    const job = api.reports.profile(formatOf(options), attachment, top);
    printReport(await run(`reading ${path.basename(file)}`, job), options);
  });

export const diffCommand = new ModelCommand(
  'diff',
  'Say what changed between two models of one format; exit status 1 if anything did, or could not be compared.',
  'netloupe diff yesterday.onnx today.onnx --tolerance 1e-6',
)
  .argument('<later>', 'the model that it became')
  .option('--tolerance <difference>', 'weights this close count as equal', toTolerance, 0)
  .option(
    '--top <count>',
    'how many rows each list shows; “-o x.csv” saves all',
    wholeNumber(1),
    40,
  )
  .action(async (earlier: string, later: string, options: DiffOptions) => {
    const { tolerance, top } = options;
    // No document is made, since only a picture needs the two models merged.
    const changes = await Changes.open([earlier, later]).catch((error: unknown) => {
      throw new CommandError(`cannot compare ${earlier} with ${later}: ${reasonOf(error)}`);
    });
    const job = changes.api().describe(formatOf(options), { tolerance, readsWeights: true }, top);
    printReport(await run('comparing weights', job), options);
  });

function addTarget(text: string, earlier: readonly Target[] = []): Target[] {
  const target = text.toLowerCase();
  if (isTarget(target)) return [...earlier, target];
  throw new InvalidArgumentError(`Give ${TARGET_EXAMPLES}. Core ML came with ios11.`);
}

function toTolerance(text: string): number {
  const tolerance = text.trim() === '' ? NaN : Number(text);
  if (tolerance >= 0 && tolerance < Infinity) return tolerance;
  throw new InvalidArgumentError('Give a number, 0 or more.');
}
