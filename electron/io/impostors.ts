import { formatBytes } from '../contract/wording';
import { prefixOf, type ByteSource } from './byte-source';

/** Says what a file is, if it is one of those that a failed download leaves in a model's place. */
export function explainImpostor(file: ByteSource): string | undefined {
  if (file.size === 0) return 'it is empty; the download or export may have failed';

  const start = prefixOf(file, 1024).toString('utf8').trimStart();
  if (start.startsWith('version https://git-lfs.')) {
    const size = /^size (\d+)/m.exec(start)?.[1];
    const model = size ? `the model (${formatBytes(Number(size))})` : 'the model';
    return `it is a Git LFS pointer, not ${model}; run “git lfs pull” to fetch that`;
  }
  if (/^(<!doctype html|<html|<head|<body)/i.test(start)) {
    return 'it is a saved web page, not a model; download the raw file rather than the page about it';
  }
  return undefined;
}
