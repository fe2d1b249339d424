import { formatBytes } from '../contract/wording';
import { FORMATS } from '../formats/registry';
import { prefixOf, type ByteSource } from '../io/byte-source';

/** Says what a file that no format claims is, as far as its first bytes tell. */
export function explainUnrecognised(file: ByteSource): string {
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
  const labels = FORMATS.map(({ label }) => label).join(', ');
  return `it is not a model in a format that Netloupe reads (${labels}), or its start is damaged`;
}
