import path from 'node:path';
import { expect, test } from 'vitest';
import { Document } from '../../../electron/document/document';
import { elementsOf, warningsOf } from '../../support/inspect';
import { constant, graph, mindIrBytes, parameter } from '../../support/mindir';
import { bytesOf } from '../../support/protobuf';
import { scratchFolder } from '../../support/scratch';
import { zipOf } from '../../support/zip';

const MODEL = 'net_graph.mindir';
const DATA = 'net_variables/data_0';
const ONE_TWO = bytesOf(new Float32Array([1, 2]));

const holding = (weight: object, more = {}) =>
  mindIrBytes(
    graph('main', [], [], 'w', { parameter: [{ name: 'w', dataType: 1, dims: [2], ...weight }] }),
    more,
  );
const external = (location: string) =>
  holding({ externalData: { location, offset: 64, length: 8 } });
const openIn = (files, target = MODEL) => Document.open(path.join(scratchFolder(files), target));

const SPLIT = { [MODEL]: external(DATA), [DATA]: Buffer.concat([Buffer.alloc(64, 1), ONE_TWO]) };

test.each([MODEL, DATA, '.', 'net.zip'])('a split model opens by %s', async (target) => {
  const files = target === 'net.zip' ? { [target]: zipOf(SPLIT) } : SPLIT;
  expect(elementsOf(await openIn(files, target), 'w')).toEqual([1, 2]);
});

test.each([
  ['raw', holding({ rawData: ONE_TWO })],
  ['listed', holding({ floatData: [1, 2] })],
  ['big-endian', holding({ rawData: Buffer.from(ONE_TWO).swap32() }, { littleEndian: false })],
])('a weight may be %s', async (_, bytes) => {
  expect(elementsOf(await openIn({ [MODEL]: bytes }), 'w')).toEqual([1, 2]);
});

test.each([2, 5000])('a constant may hold a weight of %i elements', async (length) => {
  const values = Array.from({ length }, (_, i) => i);
  const held = constant('w', { type: 'TENSORS', tensors: [parameter('value0', values)] });
  const document = await openIn({ [MODEL]: mindIrBytes(graph('main', [], [held], 'w')) });
  expect(elementsOf(document, 'w')).toEqual(values);
});

test.each([
  ['does not exist', { [MODEL]: external(DATA) }],
  ['ends early', { ...SPLIT, [DATA]: Buffer.alloc(70) }],
  ['lies outside', { [MODEL]: external('../secret') }],
  ['saved without it', { [MODEL]: holding({}) }],
  ['compressed (FSE)', { [MODEL]: holding({ rawData: ONE_TWO, compressionType: 'FSE' }) }],
  ['element type 99', { [MODEL]: holding({ rawData: ONE_TWO, dataType: 99 }) }],
])('a weight that cannot be read costs a warning: %s', async (error, files) => {
  const document = await openIn(files);
  expect(warningsOf(document)).toEqual([expect.stringContaining(error)]);
  expect(() => elementsOf(document, 'w')).toThrow(error);
});
