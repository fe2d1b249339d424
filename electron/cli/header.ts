import fs from 'node:fs';
import path from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import type { ModelNames } from '../contract/outputs-api';
import type { FileFacts } from '../document/open/read';
import { modelNameOf } from '../export/signatures/elements';
import { DEFAULT_NAMESPACE, cppHeader, isNamespace } from '../export/signatures/header';
import { toJson } from '../export/text';
import { fileOnTheWayTo } from '../io/paths';
import { emit, openModel, type OutputOptions } from './command';

interface HeaderOptions extends OutputOptions {
  readonly namespace: string;
}

export const headerCommand = new Command('header')
  .description('Write a C++ header that maps each model to its entry points and their names.')
  .argument('<files...>', 'models, or the folders that hold them')
  .option('--namespace <name>', 'such as app::models', toNamespace, DEFAULT_NAMESPACE)
  .option('--json', 'print the names as JSON')
  .option('-o, --output <file>', 'write to this file instead of standard output')
  .addHelpText('after', '\nExample:\n  netloupe header encoder.mlpackage decoder.pte -o names.h')
  .action(printHeader);

function toNamespace(text: string): string {
  if (isNamespace(text)) return text;
  throw new InvalidArgumentError('Give C++ identifiers, joined by “::”.');
}

async function printHeader(targets: string[], options: HeaderOptions): Promise<void> {
  const models = new Map<string, { file: FileFacts; names: ModelNames }>();
  for (const target of targets) {
    const { file, api } = await openModel(target);
    const key = fileOnTheWayTo(file.path) ? file.path : fs.realpathSync(file.path);
    if (!models.has(key)) models.set(key, { file, names: api.outputs.modelNames('') });
  }

  const files = [...models.values()].map(({ file }) => file);
  const keys = distinctNames(files.map((file) => file.path));
  const named = [...models.values()].map(({ names }, index) => ({ ...names, name: keys[index] }));
  const text = options.json ? toJson(named) : cppHeader(named, options.namespace);
  emit(text, options);
}

/** A map would keep only one of two models that have one name, so those get more of their paths. */
function distinctNames(files: readonly string[]): string[] {
  const spellings = files.map((file) => {
    const steps = file.split(path.sep);
    const withFolders = steps.map((_, depth) => steps.slice(-1 - depth).join('/'));
    return [modelNameOf(file), ...withFolders];
  });
  return spellings.map(
    (own) =>
      own.find((name, depth) =>
        spellings.every((other) => other === own || other[depth] !== name),
      ) ?? own[own.length - 1],
  );
}
