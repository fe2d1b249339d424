import { expect, test } from 'vitest';
import { elementsOf, tensorNamed, warningsOf } from '../../support/inspect';
import { bytesOf } from '../../support/protobuf';
import { constant, openGraph } from '../../support/tensorflow';

const open = (dtype, sizes, data) => openGraph([constant('c', dtype, sizes, data)]);
const HUGE = ['-1', '9007199254740993', '-9223372036854775808'];

test.each([
  ['raw', 'DT_INT16', [2], { tensorContent: bytesOf(Int16Array.of(-2, 3)) }, [-2, 3]],
  ['a list that repeats its end', 'DT_FLOAT', [2, 2], { floatVal: [1, 2] }, [1, 2, 2, 2]],
  ['no list', 'DT_DOUBLE', [3], {}, [0, 0, 0]],
  ['no elements', 'DT_INT32', [0, 3], {}, []],
  ['int8', 'DT_QINT8', [2], { intVal: [-128, 127] }, [-128, 127]],
  ['float16', 'DT_HALF', [3], { halfVal: [0x3c00, 0xc000, 0x7c00] }, [1, -2, Infinity]],
  ['bfloat16', 'DT_BFLOAT16', [2], { halfVal: [0x3f80, 0xc020] }, [1, -2.5]],
  ['float8', 'DT_FLOAT8_E4M3FN', [2], { float8Val: Buffer.of(0x38, 0x7e) }, [1, 448]],
  ['int64', 'DT_INT64', [3], { int64Val: HUGE }, HUGE.map(BigInt)],
  ['bool', 'DT_BOOL', [3], { boolVal: [false, true] }, [0, 1, 1]],
  ['complex', 'DT_COMPLEX64', [2], { scomplexVal: [1, 2] }, [1, 2, 1, 2]],
  ['strings', 'DT_STRING', [2], { stringVal: [Buffer.from('猫')] }, ['猫', '猫']],
  ['raw strings', 'DT_STRING', [2], { tensorContent: Buffer.from('\x01\x02abc') }, ['a', 'bc']],
])('a constant is read from %s', async (_, dtype, sizes, data, elements) => {
  expect(elementsOf(await open(dtype, sizes, data), 'c')).toEqual(elements);
});

test.each([
  ['DT_FLOAT', 'floatVal'],
  ['DT_INT32', 'intVal'],
])('a long list of %s is left in the file, and read at any place', async (dtype, list) => {
  const numbers = Array.from({ length: 5000 }, (_, i) => i);
  const tensor = tensorNamed(await open(dtype, [6000], { [list]: numbers }), 'c');
  expect([...tensor.read(4998, 4)]).toEqual([4998, 4999, 4999, 4999]);
});

test('one number that fills a huge shape takes no more room than it does in the file', async () => {
  const tensor = tensorNamed(await open('DT_FLOAT', [1e6, 1e6], { floatVal: [7] }), 'c');
  expect([...tensor.read(1e11, 2)]).toEqual([7, 7]);
  expect(tensor.compression.bytes).toBe(4);
});

test.each([
  ['DT_FLOAT', 'it has 3 bytes of data, and its type and shape need 8'],
  [99, 'its element type 99 is unknown'],
])('a faulty constant of %s costs a warning', async (dtype, error) => {
  const document = await open(dtype, [2], { tensorContent: Buffer.alloc(3) });
  expect(warningsOf(document)).toEqual([`The data of “c” cannot be read: ${error}.`]);
});
