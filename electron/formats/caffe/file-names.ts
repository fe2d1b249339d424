// Nothing in a text names its weights. The two find each other by the names that people give them.
import type { Folder } from '../../io/folder';

export interface WeightsFileName {
  readonly name: string;
  /** It is only the one file of weights in the folder, and so may well belong to another net. */
  readonly isGuess: boolean;
}

/** What a text's name may say beyond the model's. */
const PURPOSE = /(^|[._-])(deploy|train_val|train_test|train|test)(?=$|[._-])/g;

/** A solver opens too, but is not a second model beside its net. */
export function mayNameNet(fileName: string): boolean {
  return /\.prototxt$/i.test(fileName) && !/solver/i.test(fileName);
}

export function weightsFileOf(textName: string, folder: Folder): WeightsFileName | undefined {
  const stem = textName.replace(/(\.prototxt)?(\.(txt|pbtxt|pt|json))?$/i, '');
  const own = `${stem}.caffemodel`;
  if (folder.has(own)) return { name: own, isGuess: false };

  const all = folder
    .names()
    .filter((name) => /^[^.].*\.caffemodel$/i.test(name) && name !== textName);
  const named = all.filter((name) => gist(name.replace(/\.\w+$/, '')) === gist(stem));
  if (named.length === 1) return { name: named[0], isGuess: false };
  return all.length === 1 ? { name: all[0], isGuess: true } : undefined;
}

function gist(stem: string): string {
  return stem.toLowerCase().replace(PURPOSE, '').replace(/[._-]/g, '');
}
