// tests/document/arrivals.test.ts has every case. These are the ones that the arguments could spoil.
import { expect, test } from 'vitest';
import { ARRIVALS, FAILED_DOWNLOADS } from '../support/arrivals';
import { netloupe, netloupeJson } from '../support/cli';
import { scratchFile } from '../support/scratch';

test.each([
  'at a path with spaces, #, % and Chinese',
  'as a file:// URL',
  'in a tar.gz in a zip',
  'as a link to such a link',
])('a model and its weights are read %s', (way) => {
  const tensors = netloupeJson('tensors', ARRIVALS[way](), 'w');
  expect(tensors).toMatchObject([{ name: 'w', first: [1.5, 2] }]);
});

test.each(['a Git LFS pointer', 'half a gzip file'])('%s is refused in one line', (kind) => {
  const [content, reason] = FAILED_DOWNLOADS[kind];
  const { status, stdout, stderr } = netloupe('summary', scratchFile('m.onnx', content));
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toMatch(/^netloupe: cannot open .*m\.onnx: .*\n$/);
  expect(stderr).toMatch(reason);
});
