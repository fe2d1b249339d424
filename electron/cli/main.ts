#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { messageOf, printable } from '../contract/wording';
import { InputError } from '../io/input-error';
import {
  blocksCommand,
  shapesCommand,
  profileCommand,
  diffCommand,
  costCommand,
  checkCommand,
} from './analyse';
import { CommandError } from './command';
import { convertCommand } from './convert';
import { desktopCommand } from './desktop';
import { drawCommand } from './draw';
import { editCommand } from './edit';
import { extractCommand } from './extract';
import { headerCommand } from './header';
import { tensorsCommand, summaryCommand, pathsCommand, findCommand } from './inspect';
import { runCommand } from './run';
import { signatureCommand } from './signature';
import { onStdoutError } from './stdout';
import { openWindow } from './window';

const WRONG_USAGE_OR_INPUT = 2;

const program = new Command('netloupe')
  .description('Inspect machine-learning models. With files and no command, opens the window.')
  .version(version)
  .argument('[files...]', 'models to open in the window')
  .option('--select <path>', 'open the window at this structure path, debug symbol or handle')
  .enablePositionalOptions()
  .exitOverride()
  .action(openWindow);

const commands = [
  summaryCommand,
  blocksCommand,
  findCommand,
  pathsCommand,
  drawCommand,
  tensorsCommand,
  shapesCommand,
  costCommand,
  checkCommand,
  diffCommand,
  profileCommand,
  runCommand,
  editCommand,
  extractCommand,
  convertCommand,
  signatureCommand,
  headerCommand,
  desktopCommand(),
];
for (const command of commands) {
  program.addCommand(command.exitOverride());
}

onStdoutError((message) => {
  console.error(`netloupe: ${printable(message)}`);
  // The status is set at the exit, since the command may yet set one for its findings.
  process.on('exit', () => (process.exitCode = WRONG_USAGE_OR_INPUT));
});

try {
  // Under the packaged app's executable too, the arguments are laid out as Node's are.
  await program.parseAsync(process.argv, { from: 'node' });
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE_OR_INPUT;
  } else {
    const kind =
      error instanceof CommandError || error instanceof InputError ? '' : 'internal error: ';
    console.error(`netloupe: ${kind}${printable(messageOf(error))}`);
    process.exitCode = WRONG_USAGE_OR_INPUT;
  }
}
