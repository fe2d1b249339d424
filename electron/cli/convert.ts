import type { UnsupportedOperator } from '../contract/outputs-api';
import { OPSETS } from '../contract/saving';
import { counted, formatCount, printable } from '../contract/wording';
import { toJson, formatTable } from '../export/text';
import { saveTo, run, refusing, FINDINGS, wholeNumber } from './command';
import {
  CommandError,
  emit,
  ModelCommand,
  openModel,
  printBeside,
  type OutputOptions,
} from './command';

interface ConvertOptions extends OutputOptions {
  readonly opset: number;
  readonly anySize?: boolean;
  readonly report?: boolean;
}

const { lowest, highest, usual } = OPSETS;

export const convertCommand = new ModelCommand(
  'convert',
  'Convert a Paddle model to ONNX, or report what stands in the way.',
  'netloupe convert inference.pdmodel -o model.onnx',
)
  .option('--opset <version>', `${lowest} to ${highest}`, wholeNumber(lowest, highest), usual)
  .option('--any-size', 'accept images of any height and width, whatever the model declares')
  .option('--report', 'only list what cannot be converted; exit status 1 if there is any')
  .action(convertModel);

async function convertModel(file: string, options: ConvertOptions): Promise<void> {
  const { opset, anySize = false, report, output, json } = options;
  const target = report ? undefined : output;
  if (!report && target === undefined) {
    throw new CommandError('name the ONNX file with -o, or ask for a --report');
  }
  const document = await openModel(file);
  const choices = { opset, anySize };
  const { unsupported } = await refusing(`cannot convert ${file}`, () =>
    run('converting', document.api.outputs.conversion(choices)),
  );
  const text = json ? toJson(toReport(unsupported, opset)) : describe(unsupported, opset);
  if (unsupported.length > 0) process.exitCode = FINDINGS;
  if (target === undefined) return emit(text, options);

  if (unsupported.length === 0) {
    await saveTo(target, { what: 'conversion', kind: 'onnx', ...choices }, document);
  }
  if (json) printBeside(text, options);
  else if (unsupported.length > 0) process.stderr.write(`netloupe: nothing was written. ${text}`);
}

function toReport(unsupported: readonly UnsupportedOperator[], opset: number): object {
  const counts = new Map<string, number>();
  for (const { operator: type, count } of unsupported)
    counts.set(type, (counts.get(type) ?? 0) + count);
  const reasons = unsupported.map(({ operator: type, reason, count }) => ({ type, reason, count }));
  const byType = Object.fromEntries(counts);
  return { convertible: unsupported.length === 0, opset, unsupported: byType, reasons };
}

function describe(unsupported: readonly UnsupportedOperator[], opset: number): string {
  if (unsupported.length === 0) return `Every operation can be converted to opset ${opset}.\n`;
  const total = unsupported.reduce((sum, { count }) => sum + count, 0);
  const rows = unsupported.map(({ operator, count, reason }) =>
    [operator, formatCount(count), reason].map(printable),
  );
  const table = formatTable(rows, '  ').trimEnd();
  return `${counted(total, 'operation')} cannot be converted to opset ${opset}:\n${table}\n`;
}
