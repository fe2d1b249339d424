// Recognises the files that a failed download leaves in the place of a model or of its weights.
import { formatBytes } from '../contract/wording';
import { prefixOf, type ByteSource } from './byte-source';
import type { Folder } from './folder';
import { FileError } from './input-error';

const TELLING_BYTES = 1024;
/** A larger file is not looked at, since in an archive that would unpack it. */
const MAX_IMPOSTOR_BYTES = 1 << 22;
const BLANK_STRETCH = 4096;

const WEB_PAGE = /^(<\?xml[^>]*>\s*|<!--[^>]*-->\s*)*<(!doctype html|html|head|body)\b/i;
const SERVER_ERRORS = [
  /^(?:<\?xml[^>]*>\s*)?<Error>\s*<Code>(\w+)</,
  /^\{\s*"(?:error|message|detail)"\s*:\s*"([^"]{1,200})"/,
  /^((?:[45]\d\d:? )?(?:(?:entry |repository )?not found|forbidden|unauthorized))\s*$/i,
  /^(Invalid username or password|Access to model \S+ is restricted)\b/,
];

/** The explanation for each side file so far. A model may have thousands of weights in one. */
const explanations = new WeakMap<ByteSource, string | undefined>();

export function isLfsPointer(file: ByteSource): boolean {
  return (
    file.size <= TELLING_BYTES &&
    prefixOf(file, TELLING_BYTES)
      .toString('utf8')
      .trimStart()
      .startsWith('version https://git-lfs.')
  );
}

/** Says what a file is and what to do, if it is no more than a stand-in. */
export function explainImpostor(file: ByteSource): string | undefined {
  if (file.size === 0) return 'it is empty; the download or export may have failed, so repeat it';

  const start = prefixOf(file, TELLING_BYTES).toString('utf8').trimStart();
  if (isLfsPointer(file)) {
    const size = /^size (\d{1,15})\b/m.exec(start)?.[1];
    const model = size ? `the model (${formatBytes(Number(size))})` : 'the model';
    return `it is a Git LFS pointer, not ${model}; run “git lfs pull” to fetch that`;
  }
  if (WEB_PAGE.test(start)) {
    return 'it is a saved web page, not a model; download the raw file rather than the page about it';
  }
  const answer = SERVER_ERRORS.map((error) => error.exec(start)?.[1]).find(Boolean);
  return (
    answer &&
    `it is a server's error message (“${answer}”), not a model; check the address and your access, and download it again`
  );
}

/** Opens a file of weights, whose bytes could otherwise be anything and pass for numbers. */
export function openWeights(folder: Folder, name: string): ByteSource {
  const file = folder.open(name);
  // An empty file is enough for empty weights, and too short for any others.
  if (file.size === 0 || file.size > MAX_IMPOSTOR_BYTES) return file;
  if (!explanations.has(file)) explanations.set(file, explainImpostor(file));
  const impostor = explanations.get(file);
  if (impostor) throw new FileError(`the file “${name}” holds no weights, since ${impostor}`);
  return file;
}

/** Some downloaders give a file its full size first, and then fill it. */
export function endsBlank(file: ByteSource): boolean {
  if (file.size < BLANK_STRETCH) return false;
  return file.read(file.size - BLANK_STRETCH, BLANK_STRETCH).every((byte) => byte === 0);
}
