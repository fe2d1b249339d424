import path from 'node:path';
import { localPath } from '../io/paths';

export interface LaunchRequest {
  /** Absolute paths of files or folders. */
  readonly targets: readonly string[];
  /** A structure path to select once a model is open. */
  readonly select?: string;
}

interface Launch {
  readonly argv: readonly string[];
  readonly cwd: string;
  /** Run as `electron APP …`, where the app's own path is an argument too. */
  readonly namesTheApp: boolean;
}

/** Reads a launch's request. Chromium and test drivers add switches of their own, anywhere. */
export function parseArguments({ argv, cwd, namesTheApp }: Launch): LaunchRequest {
  const words: string[] = [];
  let select: string | undefined;
  const rest = argv.slice(1);
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') words.push(...rest.splice(0));
    else if (word === '--select') select = rest.shift();
    else if (word.startsWith('--select=')) select = word.slice('--select='.length);
    else if (word !== '' && !word.startsWith('-')) words.push(word);
  }
  const targets = words.slice(namesTheApp ? 1 : 0).map((word) => path.resolve(cwd, toPath(word)));
  return { targets, select };
}

/** Linux launchers pass `file://` URLs. */
function toPath(word: string): string {
  try {
    return word.startsWith('file:') ? localPath(word) : word;
  } catch {
    return word;
  }
}
