import { describe, expect, test } from 'vitest';
import { onnxModel } from '../../support/onnx';

const byTitle = ({ properties: groups }) =>
  Object.fromEntries(
    groups.map(({ title, properties }) => [
      title,
      Object.fromEntries(properties.map(({ name, value }) => [name, value])),
    ]),
  );

test('a model states its producer, opsets and metadata', () => {
  const model = onnxModel('', (proto) => {
    Object.assign(proto, { producerName: 'pytorch', producerVersion: '2.9', modelVersion: 0 });
    proto.opsetImport.push({ domain: 'ai.onnx.ml', version: 3 });
    proto.metadataProps = [{ key: 'author', value: 'a team' }];
  });
  expect(model.formatLabel).toBe('ONNX · opset 21');
  expect(byTitle(model)).toEqual({
    Model: { Producer: 'pytorch 2.9', 'IR version': '10' },
    Opsets: { 'ai.onnx': '21', 'ai.onnx.ml': '3' },
    Metadata: { author: 'a team' },
  });
});

test('operations and values keep their notes', () => {
  const model = onnxModel('input x: uint8[1, 3]; y = Relu(x) with line="12"', ({ graph }) => {
    graph.node[0].docString = 'Clamps.';
    graph.input[0].type.denotation = 'IMAGE';
    graph.input[0].type.tensorType.shape.dim[1].denotation = 'DATA_CHANNEL';
  });
  expect(byTitle(model.operations[0])).toEqual({
    Notes: { Description: 'Clamps.' },
    Metadata: { line: '12' },
  });
  expect(byTitle(model.values[0])).toEqual({
    Notes: { Denotation: 'IMAGE', Axes: '?, DATA_CHANNEL' },
  });
});

describe('the modules that an operation was written in', () => {
  const scopeOf = (key, value) =>
    onnxModel(`y = Relu() with ${key}=${JSON.stringify(value)}`).operations[0].scope;

  test.each([
    [`['', 'vit', 'vit.layers.2', 'vit.layers.2.mlp', 'gelu']`, ['vit', 'layers.2', 'mlp']],
    [`['', 'encoder', 'shared.norm', 'add']`, ['encoder', 'shared.norm']],
    [`['', "it's", 'add']`, ["it's"]],
    [`['', 'add']`, []],
  ])('come from the name scopes %s', (literal, scope) => {
    expect(scopeOf('pkg.torch.onnx.name_scopes', literal)).toEqual(scope);
  });

  test('come from the namespace where the name scopes were stripped', () => {
    const namespace = ': m.Net/vit: m.ViT/vit.layers.2: m.Layer/gelu: aten.gelu.default';
    expect(scopeOf('namespace', namespace)).toEqual(['vit', 'layers.2']);
  });

  test('are not made up from other metadata', () => {
    expect(scopeOf('author', `['', 'a', 'b']`)).toBeUndefined();
    expect(scopeOf('namespace', 'com.example/tools')).toBeUndefined();
  });
});
