import path from 'node:path';
import { expect, test } from 'vitest';
import { seriesOf } from '../../electron/document/open/series';
import { scratchFolder } from '../support/scratch';

test('the dumps of one compilation are listed by their numbers, and other files are not', () => {
  const dumps = ['00002_graph_0_Start', '00010_graph_0_Fused', '00011_graph_0_Build'].map(
    (name) => `ge_proto_${name}.txt`,
  );
  const others = ['ge_onnx_00002_graph_0_Start.pbtxt', 'notes.txt'];
  const folder = scratchFolder(Object.fromEntries([...others, ...dumps].map((name) => [name, ''])));
  const namesWith = (name) => seriesOf(path.join(folder, name)).map((file) => path.basename(file));

  expect(namesWith(dumps[1])).toEqual(dumps);
  expect(others.map(namesWith)).toEqual([[], []]);
});
