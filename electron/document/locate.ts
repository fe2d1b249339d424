import fs from 'node:fs';
import path from 'node:path';
import type { Format, ModelInput } from '../formats/format';
import { FORMATS } from '../formats/registry';
import { FileSource, accessing } from '../io/file-source';
import { DiskFolder } from '../io/folder';
import { InputError } from '../io/input-error';
import { explainUnrecognised } from './unrecognised';

export interface Located {
  /** The model's own file, where a folder was given. */
  readonly path: string;
  readonly format: Format;
  readonly input: ModelInput;
  readonly folder: DiskFolder;
}

/** A folder that holds several models, of which the user must pick one. */
export class ChoiceError extends InputError {
  constructor(
    folder: string,
    readonly choices: readonly string[],
  ) {
    const names = choices.slice(0, 5).map((choice) => path.relative(folder, choice));
    const list = `${names.join(', ')}${choices.length > names.length ? ', …' : ''}`;
    super(`it holds ${choices.length} models (${list}); open one of them`);
  }
}

/** Finds the model that a file is or a folder holds, and its format. */
export function locate(target: string): Located {
  const isFolder = accessing('it', () => fs.statSync(target)).isDirectory();
  const file = isFolder ? onlyModelIn(target) : target;
  const source = new FileSource(file);
  const folder = new DiskFolder(path.dirname(file), path.dirname(fs.realpathSync(file)));
  const input: ModelInput = { name: path.basename(file), file: source, folder };
  const guesses = FORMATS.toSorted((a, b) => Number(claims(b, file)) - Number(claims(a, file)));
  const format = guesses.find((each) => each.matches(input));
  if (!format) throw new InputError(explainUnrecognised(input.file));
  return { path: file, format, input, folder };
}

function claims(format: Format, file: string): boolean {
  return format.extensions.includes(path.extname(file).slice(1).toLowerCase());
}

/** Looks in the folder and, failing that, one level down, where model hubs keep their exports. */
function onlyModelIn(folder: string): string {
  const isModel = (file: string): boolean => FORMATS.some((format) => claims(format, file));
  const entries = accessing('it', () => entriesOf(folder));
  let models = entries.filter(isModel);
  if (models.length === 0) models = entries.flatMap(entriesIfFolder).filter(isModel);

  if (models.length === 0) throw new InputError('the folder holds no model that Netloupe reads');
  if (models.length > 1) throw new ChoiceError(folder, models);
  return models[0];
}

function entriesOf(folder: string): string[] {
  const names = fs.readdirSync(folder).filter((name) => !name.startsWith('.'));
  return names.sort().map((name) => path.join(folder, name));
}

function entriesIfFolder(entry: string): string[] {
  try {
    return entriesOf(entry);
  } catch {
    return [];
  }
}
