import fs from 'node:fs';
import type { InputFile, RunRequest } from '../contract/run-api';
import { assumptionsFrom, type AssumptionOptions } from './assumptions';
import { CommandError, ModelCommand, formatOf, openModel, printReport } from './command';
import { run, wholeNumber, type OutputOptions } from './command';

interface RunOptions extends OutputOptions, AssumptionOptions {
  readonly inputs?: readonly InputFile[];
  readonly dump?: string;
  readonly against?: string;
  readonly top: number;
  readonly timeout?: number;
}

export const runCommand = new ModelCommand(
  'run',
  'Run an ONNX or Paddle model, list every value, and find the first NaN or where two models part. Ends with status 1 if it finds either, or an operation fails.',
  'netloupe run int8.onnx --inputs sample.npz --against float32.onnx',
)
  .option(
    '--inputs <[name=]file>',
    'a .npz or .npy file; repeatable; others are generated',
    addInput,
  )
  .option('--against <file>', 'compare with a run of another model, or with a .npz dump')
  .option('--dump <file>', 'take the values from this .npz, for a model of any format')
  .option(
    '--top <count>',
    'how many of the operations that lose most are listed',
    wholeNumber(1),
    10,
  )
  .option('--timeout <seconds>', 'give up after this long', wholeNumber(1, 1e6))
  .sizeOptions()
  .runOptions()
  .action(async (file: string, options: RunOptions) => {
    const { inputs = [], dump, against, top, timeout } = options;
    const { api } = await openModel(file);
    const request: RunRequest = {
      sizes: assumptionsFrom(options, api),
      inputs,
      dump,
      against: against === undefined ? undefined : { kind: 'file', file: against },
    };
    const signal = timeout === undefined ? undefined : AbortSignal.timeout(timeout * 1000);
    const job = api.reports.run(formatOf(options), request, top);
    const report = await run('running', job, signal).catch((error: unknown) => {
      throw signal?.aborted ? new CommandError(`the run had not ended after ${timeout} s`) : error;
    });
    printReport(report, options);
  });

/** A file's own name may have an equals sign too. */
export function addInput(text: string, earlier: readonly InputFile[] = []): InputFile[] {
  const sign = fs.existsSync(text) ? -1 : text.indexOf('=');
  const input = sign < 0 ? undefined : text.slice(0, sign);
  return [...earlier, { file: text.slice(sign + 1), input }];
}
