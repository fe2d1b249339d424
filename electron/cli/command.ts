import path from 'node:path';
import { Option, Command, InvalidArgumentError } from 'commander';
import type { DocumentApi, Context } from '../contract/api';
import type { ElementRef } from '../contract/element';
import type { Job } from '../contract/job';
import type { ReportFormat, Report } from '../contract/reports-api';
import type { Saving } from '../contract/saving';
import { printable } from '../contract/wording';
import { Document } from '../document/document';
import { isReplaceable } from '../document/open/replaceable';
import { runInTurns } from '../document/worker/job-runner';
import { findDestination } from '../export/files/destination';
import { writeOutput } from '../export/files/write-output';
import { InputError, reasonOf } from '../io/input-error';
import { textWriter } from '../io/write';
import { finish } from '../model/job';
import { holdSignals, type HeldSignals } from './signals';
import { print } from './stdout';

/** Ends the program with this message and exit status 2. */
export class CommandError extends Error {}

export interface OutputOptions {
  readonly json?: boolean;
  readonly output?: string;
}

/** The exit status of a command that ran, and found something. */
export const FINDINGS = 1;

const MAX_WARNINGS = 10;

/** A command that takes a model, with the options that all of them share. */
export class ModelCommand extends Command {
  constructor(name: string, description: string, example: string) {
    super(name);
    this.description(description)
      .argument('<file>', 'a model, or the folder that holds it')
      .option('--json', 'print JSON')
      .option('-o, --output <file>', 'write to this file instead of standard output')
      .addHelpText('after', `\nExample:\n  ${example}`);
  }

  choice(flags: string, description: string, choices: readonly string[], usual?: string): this {
    return this.addOption(new Option(flags, description).choices(choices).default(usual));
  }

  /** An option that cannot be given together with others. */
  exclusive(flags: string, description: string, others: string[]): this {
    return this.addOption(new Option(flags, description).conflicts(others));
  }

  /** Adds `--input` and `--dim`, which may be repeated. */
  sizeOptions(): this {
    this.option(
      '--input <name=sizes>',
      "set an input's shape, such as image=1,3,224,224",
      repeatable,
    );
    return this.option(
      '--dim <symbol=size>',
      'set the size of a symbol, such as batch=8',
      repeatable,
    );
  }

  /** Adds `--function`, and the presets of sizes. */
  runOptions(): this {
    const preset = (flags: string, description: string, other: string): Option =>
      new Option(flags, description).argParser(wholeNumber(1)).conflicts(other);
    return this.option('--function <name>', 'the function, method or signature that is run')
      .addOption(
        preset('--prefill <tokens>', 'read so many tokens into an empty KV cache', 'decode'),
      )
      .addOption(
        preset('--decode <tokens>', 'make one token, with so many in the KV cache', 'prefill'),
      );
  }
}

/** Gathers the values of an option that is given several times. */
export function repeatable(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

/** Parses an option that takes a whole number in a range. */
export function wholeNumber(min: number, max = Infinity): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    const range = max === Infinity ? `, ${min} or more` : ` from ${min} to ${max}`;
    throw new InvalidArgumentError(`Give a whole number${range}.`);
  };
}

export async function openQuietly(file: string): Promise<Document> {
  try {
    return await Document.open(file, progressLine(`reading ${path.basename(file)}`));
  } catch (error) {
    throw new CommandError(`cannot open ${file}: ${reasonOf(error)}`);
  } finally {
    clearProgressLine();
  }
}

/** Opens a model and reports its warnings on standard error. */
export async function openModel(file: string): Promise<Document> {
  const document = await openQuietly(file);
  const warnings = document.api.model.warnings();
  for (const message of warnings.slice(0, MAX_WARNINGS)) {
    console.error(`warning: ${printable(message)}`);
  }
  if (warnings.length > MAX_WARNINGS) {
    console.error(`and ${warnings.length - MAX_WARNINGS} more; “summary --json” lists them all`);
  }
  return document;
}

/** The one element that a name or a path stands for. */
export function elementAt(text: string, api: DocumentApi): ElementRef {
  const { hits = [], error } = api.model.resolvePath(text) ?? {};
  if (error || hits.length === 0) throw new CommandError(error ?? `the model has no “${text}”`);
  const elements = hits.map(({ element }) => element);
  return onlyOne(elements, text, api);
}

export function onlyOne(
  elements: readonly ElementRef[],
  text: string,
  api: DocumentApi,
): ElementRef {
  if (elements.length === 1) return elements[0];
  const example = api.model.pathOf(elements[0]);
  throw new CommandError(
    `“${text}” names ${elements.length} elements; give a path, such as “${example}”`,
  );
}

function progressLine(activity: string): ((fraction: number) => void) | undefined {
  if (!process.stderr.isTTY) return undefined;
  let due = performance.now() + 500;
  return (fraction) => {
    if (performance.now() < due) return;
    due = performance.now() + 100;
    process.stderr.write(`${printable(activity)}: ${Math.round(fraction * 100)}%\r`);
  };
}

function clearProgressLine(): void {
  if (process.stderr.isTTY) process.stderr.clearLine(0);
}

/** Runs a job to its end, with its progress on a terminal. */
export function run<Result>(
  activity: string,
  job: Job<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  return runInTurns(job, { signal, onProgress: progressLine(activity) }).finally(clearProgressLine);
}

/** Puts what could not be done before the reason for it. */
export async function refusing<Result>(
  action: string,
  attempt: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await attempt();
  } catch (error) {
    throw error instanceof InputError ? new CommandError(`${action}: ${error.message}`) : error;
  }
}

export function formatOf(options: OutputOptions): ReportFormat {
  return options.json ? 'json' : extensionOf(options) === 'csv' ? 'csv' : 'text';
}

export function printReport(
  { text, messages = [], hasFindings }: Report,
  options: OutputOptions,
): void {
  emit(text, options);
  for (const message of messages) console.error(printable(message));
  if (hasFindings) process.exitCode = FINDINGS;
}

export function emit(text: string, { output }: OutputOptions): void {
  if (output === undefined) return print(text);
  const held = holdSignalsFor(output);
  try {
    const mayReplace = (file: string): boolean => isReplaceable(file, 'txt');
    finish(writeOutput(output, { fill: textWriter(text), mayReplace }));
  } finally {
    held?.release();
  }
}

/** Prints a report on a file that was written, and keeps it out of that file. */
export function printBeside(text: string, { output }: OutputOptions): void {
  const destination = output === undefined ? undefined : findDestination(output);
  if (destination?.kind === 'descriptor' && destination.descriptor === process.stdout.fd) {
    process.stderr.write(text);
  } else print(text);
}

/** The output file's extension, in lower case and without the dot. */
export function extensionOf({ output = '' }: OutputOptions): string {
  return path.extname(output).slice(1).toLowerCase();
}

/** A signal cancels the job, which then removes its draft. */
export async function saveTo(
  target: string,
  saving: Saving,
  document: Document,
  context?: Context,
): Promise<void> {
  const job = document.save(saving, target, context);
  const held = holdSignalsFor(target);
  try {
    await run(`writing ${path.basename(target)}`, job, held?.signal);
  } finally {
    held?.release();
  }
}

/** A pipe has no draft, and may block for ever, when only the signal's own effect ends the wait. */
function holdSignalsFor(target: string): HeldSignals | undefined {
  return findDestination(target, true)?.kind === 'file' ? holdSignals() : undefined;
}
