import fs from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import { messageOf, printable } from '../contract/wording';
import { Document } from '../document/document';
import { causeOf } from '../io/input-error';
import { writeAtomically } from '../io/write-atomically';

/** Ends the program with this message and exit status 2. */
export class Refusal extends Error {}

export interface OutputOptions {
  readonly json?: boolean;
  readonly output?: string;
}

const MOST_WARNINGS = 10;

/** A command that takes a model, with the options that all of them share. */
export function modelCommand(name: string, description: string, example: string): Command {
  return new Command(name)
    .description(description)
    .argument('<file>', 'a model, or the folder that holds it')
    .option('--json', 'print JSON')
    .option('-o, --output <file>', 'write to this file instead of standard output')
    .addHelpText('after', `\nExample:\n  ${example}`);
}

/** Opens a model and reports its warnings on standard error. */
export async function openModel(file: string): Promise<Document> {
  let document: Document;
  try {
    document = await Document.open(file, process.stderr.isTTY ? progressLine(file) : undefined);
  } catch (error) {
    const cause = causeOf(error);
    throw new Refusal(`cannot open ${file}: ${cause}`);
  } finally {
    if (process.stderr.isTTY) process.stderr.clearLine(0);
  }

  const { warnings } = document.model;
  for (const { message } of warnings.slice(0, MOST_WARNINGS)) {
    console.error(`warning: ${printable(message)}`);
  }
  if (warnings.length > MOST_WARNINGS) {
    console.error(`and ${warnings.length - MOST_WARNINGS} more; “summary --json” lists them all`);
  }
  return document;
}

function progressLine(file: string): (fraction: number) => void {
  const slowFrom = performance.now() + 500;
  return (fraction) => {
    if (performance.now() < slowFrom) return;
    process.stderr.write(`reading ${path.basename(file)}: ${Math.round(fraction * 100)}%\r`);
  };
}

/** JSON in which integers that a double cannot hold are strings. */
export function toJson(value: unknown, indent = 2): string {
  const exact = (_: string, each: unknown): unknown =>
    typeof each === 'bigint' ? String(each) : each;
  return `${JSON.stringify(value, exact, indent)}\n`;
}

export function emit(text: string, { output }: OutputOptions, document: Document): void {
  if (output === undefined) {
    process.stdout.write(text);
    return;
  }
  const sources = [document.file.path, ...document.file.sideFiles];
  const isInPackage = path.resolve(output).startsWith(document.file.path + path.sep);
  if (isInPackage || sources.some((source) => isSameFile(source, output))) {
    throw new Refusal(`cannot write ${output}: it is part of the model, which is never changed`);
  }
  try {
    // A device or a pipe, such as /dev/stdout, cannot be replaced by renaming.
    const isSpecial = fs.statSync(output, { throwIfNoEntry: false })?.isFile() === false;
    if (isSpecial) fs.writeFileSync(output, text);
    else writeAtomically(output, text);
  } catch (error) {
    throw new Refusal(`cannot write ${output}: ${writeFault(error)}`);
  }
}

function writeFault(error: unknown): string {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'ENOENT') return 'its folder does not exist';
  if (code === 'EISDIR') return 'it is a folder';
  if (code === 'EACCES' || code === 'EPERM' || code === 'EROFS') return 'permission denied';
  return messageOf(error);
}

function isSameFile(a: string, b: string): boolean {
  try {
    const [first, second] = [a, b].map((file) => fs.statSync(file, { bigint: true }));
    return first.dev === second.dev && first.ino === second.ino;
  } catch {
    return false;
  }
}
