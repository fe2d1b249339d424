import protobuf from 'protobufjs/light.js';
import { expect, test } from 'vitest';
import descriptor from '#generated/onnx.json';
import { externalFiles, inlineExternal } from '../../../electron/export/onnx/external';
import { rawModel } from '../../../electron/export/onnx/originals';
import { joinChunks } from '../../../electron/export/protobuf/chunks';
import { drop, inside, replaceText, rewrite } from '../../../electron/export/protobuf/rewrite';
import { siblings } from '../../../electron/export/protobuf/rewrite';
import { bufferSource, prefixOf } from '../../../electron/io/byte-source';
import { ListedFolder } from '../../../electron/io/folder';

const MODEL = protobuf.Root.fromJSON(descriptor).lookupType('onnx.ModelProto');
const encoded = (model) => Buffer.from(MODEL.encode(model).finish());
const rewritten = (bytes, rules, added?) =>
  prefixOf(joinChunks(rewrite(rawModel(bufferSource(bytes)), rules, added)), Infinity);
const renaming = replaceText((name) => (name === 'x' ? 'image' : undefined));
const relu = (input, output) => ({ input: [input], output: [output], opType: 'Relu' });

test('changes the chosen fields, and keeps unknown ones and odd encodings where they were', () => {
  // Field 99, and an IR version of 8 that is spelled in two bytes.
  const odd = Buffer.from([0x9a, 0x06, 2, 1, 2, 0x08, 0x88, 0x00]);
  const model = (name) =>
    Buffer.concat([odd, encoded({ graph: { node: [relu(name, 'y')] } }), odd]);
  const rules = { graph: inside({ node: inside({ input: renaming }) }) };
  expect(rewritten(model('x'), rules)).toEqual(model('image'));
  expect(rewritten(model('other'), rules)).toEqual(model('other'));
});

test('drops, inserts and appends fields', () => {
  const graph = { node: [relu('x', 'a'), relu('b', 'y')], valueInfo: [{ name: 'a' }] };
  const node = (field, index) =>
    index === 0 ? [field.whole, ...siblings(field, { node: [relu('a', 'b')] })] : undefined;
  const rules = { graph: inside({ node, valueInfo: drop }, { output: [{ name: 'a' }] }) };
  expect(rewritten(encoded({ graph }), rules)).toEqual(
    encoded({
      graph: { node: [relu('x', 'a'), relu('a', 'b'), relu('b', 'y')], output: [{ name: 'a' }] },
    }),
  );
});

test('takes a message that is stored in two parts as one', () => {
  const parts = [relu('x', 'a'), relu('a', 'y')].map((node) =>
    encoded({ graph: { node: [node] } }),
  );
  const node = (_, index) => (index === 1 ? [] : undefined);
  const rules = { graph: inside({ node }, { output: [{ name: 'a' }] }) };
  expect(rewritten(Buffer.concat(parts), rules)).toEqual(
    encoded({ graph: { node: [relu('x', 'a')], output: [{ name: 'a' }] } }),
  );
});

test('does not read the weights that it passes', () => {
  const initializer = [{ name: 'x', rawData: Buffer.alloc(1 << 20) }];
  const file = bufferSource(encoded({ graph: { initializer } }));
  let bytesRead = 0;
  const counting = {
    size: file.size,
    read: (offset, length) => ((bytesRead += length), file.read(offset, length)),
  };
  const rules = { graph: inside({ initializer: inside({ name: renaming }) }) };
  expect(joinChunks(rewrite(rawModel(counting), rules)).size).toBe(file.size + 4);
  expect(bytesRead).toBeLessThan(20_000);
});

test('finds external tensors at any depth, and brings them in', () => {
  const tensor = { dims: [2], dataType: 2 };
  const model = (t) => encoded({ graph: { node: [{ attribute: [{ g: { initializer: [t] } }] }] } });
  const externalData = [{ key: 'location', value: 'w.bin' }];
  const external = model({ ...tensor, externalData, dataLocation: 1 });
  const folder = new ListedFolder(new Map([['w.bin', bufferSource(Buffer.from([7, 9]))]]));
  expect(externalFiles(rawModel(bufferSource(external)))).toEqual(['w.bin']);
  expect(rewritten(external, inlineExternal(folder))).toEqual(
    model({ ...tensor, rawData: [7, 9] }),
  );
});
