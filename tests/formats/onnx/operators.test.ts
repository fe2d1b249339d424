import { describe, expect, test } from 'vitest';
import { OPERATOR_KINDS } from '../../../electron/contract/operator-kind';
import { formatAttribute } from '../../../electron/model/attribute';
import families from '../../../resources/operators/onnx-families.json';
import signatures from '../../../resources/operators/onnx-signatures.json';
import { onnxModel } from '../../support/onnx';

function operatorOf(name, opsetImport = [{ version: 21 }]) {
  const model = onnxModel(`y = ${name}()`, (proto) => (proto.opsetImport = opsetImport));
  return model.operations[0].operator;
}

const parameters = ({ inputs }) => inputs.map(({ name }) => name);
const defaults = (operator) =>
  Object.fromEntries(operator.defaults.map((each) => [each.name, formatAttribute(each, 8)]));

describe('the signature of an operator', () => {
  test('is the newest that the imported opset has', () => {
    expect(parameters(operatorOf('Squeeze', [{ version: 12 }]))).toEqual(['data']);
    expect(parameters(operatorOf('Squeeze', [{ version: 13 }]))).toEqual(['data', 'axes']);
  });

  test('is the newest of all where the import is missing', () => {
    expect(parameters(operatorOf('Squeeze', []))).toEqual(['data', 'axes']);
  });

  test('is the same under both spellings of the standard domain', () => {
    expect(operatorOf('ai.onnx.Squeeze', [{ version: 12 }]).origin).toBe('ai.onnx v11');
    expect(operatorOf('Squeeze', [{ domain: 'ai.onnx', version: 12 }]).origin).toBe('ai.onnx v11');
  });

  test('is unknown in an opset that lacks it, though its family is not', () => {
    expect(operatorOf('Gelu', [{ version: 17 }])).toMatchObject({ kind: 'activation', inputs: [] });
  });

  test('is not lent to a namesake in another domain', () => {
    expect(operatorOf('com.example.Relu')).toMatchObject({ kind: 'other', inputs: [] });
  });

  test('marks a variadic parameter', () => {
    expect(operatorOf('Concat').inputs).toEqual([{ name: 'inputs', isVariadic: true }]);
  });
});

describe('defaults', () => {
  test('show with the digits that the standard gives them', () => {
    expect(defaults(operatorOf('LeakyRelu'))).toEqual({ alpha: '0.01' });
    expect(defaults(operatorOf('Clip', [{ version: 6 }])).max).toBe('3.4028235e+38');
  });

  test('equal the same number where a file states it', () => {
    const [{ attributes, operator }] = onnxModel('y = LeakyRelu(alpha=0.01)').operations;
    expect(operator.defaults).toEqual(attributes);
  });

  test('name the element type that they code for', () => {
    expect(defaults(operatorOf('LayerNormalization')).stash_type).toBe('float32');
  });
});

test.each([
  ['Conv', 'https://onnx.ai/onnx/operators/onnx__Conv.html'],
  ['ai.onnx.ml.ZipMap', 'https://onnx.ai/onnx/operators/onnx_aionnxml_ZipMap.html'],
  ['com.microsoft.FusedConv', undefined],
])('the documentation of %s is at %s', (name, url) => {
  expect(operatorOf(name).documentationUrl).toBe(url);
});

describe('the tables', () => {
  test('describe each operator once, in a known family, and only operators that exist', () => {
    const known = new Set(Object.keys(signatures).map((key) => key.split(':')[1]));
    const described = Object.values(families).flatMap(Object.keys);
    expect(OPERATOR_KINDS).toEqual(expect.arrayContaining(Object.keys(families)));
    expect(described.filter((name) => !known.has(name))).toEqual([]);
    expect(new Set(described).size).toBe(described.length);
  });

  test('list versions oldest first', () => {
    const isUnsorted = (versions) =>
      versions.some(({ since }, i) => since <= versions[i - 1]?.since);
    expect(Object.values(signatures).filter(isUnsorted)).toEqual([]);
  });
});

describe('the fault of an operator', () => {
  test.each([
    ['Rellu', 21, 'unknown', 'ai.onnx has no operator Rellu'],
    ['Gelu', 17, 'too-new', 'Gelu came with opset 20 of ai.onnx, and opset 17 is imported'],
    [
      'Upsample',
      13,
      'deprecated',
      'Upsample is deprecated in opset 10 of ai.onnx, and opset 13 is imported',
    ],
    ['com.example.Thing', 21, 'not-imported', 'Thing is from com.example, which is not imported'],
  ])('%s in opset %i is %s', (name, version, kind, message) => {
    const { isTolerated = false, ...error } = operatorOf(name, [{ version }]).error;
    expect([error, isTolerated]).toEqual([{ kind, message }, false]);
  });

  test('is not claimed for an opset or a domain that the table does not cover', () => {
    expect(operatorOf('Later', [{ version: 99 }]).error).toBeUndefined();
    expect(
      operatorOf('com.example.Thing', [{ domain: 'com.example', version: 1 }]).error,
    ).toBeUndefined();
    expect(operatorOf('Upsample', [{ version: 9 }]).error).toBeUndefined();
  });
});
