import { describe, expect, test } from 'vitest';
import { capturedBy } from '../../../electron/model/captures';
import { NONE, inputName } from '../../../electron/model/model';
import { formatTensorValues } from '../../../electron/model/tensor/format-values';
import { formatType } from '../../../electron/model/value-type';
import { graphNamed, onnxModel, operationNamed, valueNamed } from '../../support/onnx';

const names = (model, ids) => ids.map((id) => model.values[id]?.name);
const warnings = (model) => model.warnings.map(({ message }) => message);

describe('edges', () => {
  test('join the operation that writes a name to those that read it', () => {
    const model = onnxModel(`
      input x: float32[1, 3]
      first: a = Relu(x)
      second: y = Add(a, a)
      output y
    `);
    expect(valueNamed(model, 'a')).toMatchObject({ origin: 'result', producer: 0, users: [1] });
    expect(names(model, operationNamed(model, 'second').inputs)).toEqual(['a', 'a']);
    expect(warnings(model)).toEqual([]);
  });

  test('do not depend on the order of the nodes', () => {
    const model = onnxModel('input x; y = Neg(a); a = Relu(x); output y');
    expect(valueNamed(model, 'a')).toMatchObject({ producer: 1, users: [0] });
    expect(warnings(model)).toEqual([]);
  });

  test('keep the positions of arguments that are left out', () => {
    const model = onnxModel('input x, s; y = Resize(x, _, _, s); _, h = GRU(y)');
    const [resize, gru] = model.operations;
    expect(resize.inputs).toEqual([0, NONE, NONE, 1]);
    expect(inputName(resize, 3)).toBe('sizes');
    expect(gru.outputs).toEqual([NONE, valueNamed(model, 'h').id]);
    expect(model.values.map(({ name }) => name)).not.toContain('');
  });

  test('from a name that nothing defines are kept, with one warning', () => {
    const model = onnxModel('a = Relu(ghost); b = Neg(ghost)');
    expect(valueNamed(model, 'ghost')).toMatchObject({ origin: 'undefined', users: [0, 1] });
    expect(warnings(model)).toEqual(['“ghost” is read, but nothing defines it.']);
  });

  test('from a name that is written twice lead to the latest writer', () => {
    const model = onnxModel('input x; a = Relu(x); b = Neg(a); a = Abs(b); y = Exp(a)');
    const producerOfInput = ({ inputs }) => model.values[inputs[0]].producer;
    expect(model.operations.map(producerOfInput)).toEqual([NONE, 0, 1, 2]);
    expect(warnings(model)).toEqual(['“a” is defined more than once.']);
  });

  test('from two weights of one name lead to the last', () => {
    const model = onnxModel('weight w: int8[1], w: int8[2]; y = Neg(w)');
    expect(model.operations[0].inputs).toEqual([1]);
    expect(warnings(model)).toEqual(['“w” is defined more than once.']);
  });

  test('may form a chain of any length', () => {
    const chain = Array.from({ length: 20_000 }, (_, i) => `v${i + 1} = Relu(v${i})`);
    const model = onnxModel(['input v0', ...chain, 'output v20000'].join('\n'));
    expect(valueNamed(model, 'v20000').producer).toBe(19_999);
  });
});

describe('names', () => {
  test('of nodes may be absent or repeated', () => {
    const model = onnxModel('input x; p = Relu(x); q = Relu(p); a: r = Relu(q); a: s = Relu(r)');
    expect(model.operations.map(({ name }) => name)).toEqual(['', '', 'a', 'a']);
  });

  test.each(['__proto__', 'constructor', 'input:0', '权重', 'a b\n'])('may be %j', (name) => {
    const quoted = JSON.stringify(name);
    const model = onnxModel(`input x; ${quoted}: ${quoted} = Relu(x); y = Neg(${quoted})`);
    expect(valueNamed(model, name)).toMatchObject({ producer: 0, users: [1] });
    expect(model.operations[0].name).toBe(name);
  });
});

describe('inputs and outputs', () => {
  const listedWeight = 'input x, w; weight w: float32[1] = [7]; y = Add(x, w); output y';

  test('an input that is also a weight is a default that callers may override', () => {
    const model = onnxModel(listedWeight);
    expect(model.inputs.map(({ name }) => name)).toEqual(['x']);
    expect(valueNamed(model, 'w')).toMatchObject({ origin: 'weight', isOverridable: true });
  });

  test('up to IR 3, where every weight is listed, it is only a weight', () => {
    const model = onnxModel(listedWeight, (proto) => (proto.irVersion = 3));
    expect(valueNamed(model, 'w')).toMatchObject({ origin: 'weight', isOverridable: false });
  });

  test('an output may be a weight or an input', () => {
    const model = onnxModel('input x; weight w: float32[1] = [7]; output w, x');
    expect(names(model, model.graphs[0].outputs)).toEqual(['w', 'x']);
    expect(formatTensorValues(valueNamed(model, 'w').tensor, 8)).toBe('[7]');
  });
});

describe('types', () => {
  test.each([
    ['float32[1, 3, 224, 224]', 'float32 1×3×224×224'],
    ['float32[0, 3]', 'float32 0×3'],
    ['float32[]', 'float32 scalar'],
    ['float32', 'float32 [*]'],
    ['int64[batch, ?, -1, "a + b"]', 'int64 batch×?×?×(a + b)'],
    ['bool[9007199254740993]', 'bool 9007199254740993'],
    ['optional<sequence<float16[2]>>', 'optional<sequence<float16 2>>'],
    ['sequence<map<string, float32[]>>', 'sequence<map<string, float32 scalar>>'],
  ])('%s is %s', (declared, shown) => {
    expect(formatType(onnxModel(`input x: ${declared}`).inputs[0].type)).toBe(shown);
  });

  test.each([
    [undefined, 'unknown'],
    [{}, 'unknown'],
    [{ tensorType: { elemType: 99 } }, '? [*]'],
    [{ sparseTensorType: { elemType: 1, shape: { dim: [{ dimValue: 2 }] } } }, 'sparse float32 2'],
    [{ opaqueType: { domain: 'com.example', name: 'Blob' } }, 'opaque<com.example.Blob>'],
  ])('%j is %s', (type, shown) => {
    const model = onnxModel('input x', ({ graph }) => (graph.input[0].type = type));
    expect(formatType(model.inputs[0].type)).toBe(shown);
    expect(warnings(model)).toEqual([]);
  });

  test('are unknown where a value_info has an empty one', () => {
    const model = onnxModel('input x; y = Relu(x)', ({ graph }) => {
      graph.valueInfo = [{ name: 'y', type: {} }];
    });
    expect(formatType(valueNamed(model, 'y').type)).toBe('unknown');
    expect(warnings(model)).toEqual([]);
  });

  test('that an output leaves open are completed from value_info', () => {
    const model = onnxModel('input x; y = Relu(x); output y: float32; value y: float32[2, 3]');
    expect(formatType(valueNamed(model, 'y').type)).toBe('float32 2×3');
    expect(formatType(model.outputs[0].type)).toBe('float32 [*]');
  });

  test('of results come from value_info, which cannot overrule stored data', () => {
    const model = onnxModel(`
      weight w: float32[2]
      a = Relu(w)
      value a: float32[2], w: int8[9], unused: bool[]
    `);
    expect(model.values.map(({ type }) => formatType(type))).toEqual(['float32 2', 'float32 2']);
  });
});

describe('subgraphs', () => {
  test('capture values and weights from the graphs around them', () => {
    const model = onnxModel(`
      input c, x
      weight w: float32[1] = [7]
      y = If(c, else_branch={ e = Sub(x, w); output e }, then_branch={ t = Add(x, w); output t })
    `);
    const owner = operationNamed(model, 'If');
    expect(owner.subgraphs.map((id) => model.graphs[id].name)).toEqual([
      'then_branch',
      'else_branch',
    ]);
    expect(owner.attributes).toEqual([]);
    expect(names(model, capturedBy(model, owner))).toEqual(['x', 'w']);
    expect(valueNamed(model, 'w').users).toHaveLength(2);
  });

  test('capture from the nearest graph that defines the name, at any depth', () => {
    const model = onnxModel(`
      input x, far
      y = Loop(_, _, body={
        input i, c, x
        z = If(c, then_branch={ t = Add(x, far); output t })
        output c, z
      })
    `);
    const homes = operationNamed(model, 'Add').inputs.map((id) => model.values[id].graph);
    expect(homes).toEqual([graphNamed(model, 'body').id, model.mainGraph]);
    expect(names(model, capturedBy(model, model.operations[0]))).toEqual(['far']);
  });

  test('capture a value that they only pass on, or that is written further down', () => {
    const model = onnxModel('input c; y = If(c, then_branch={ output late }); late = Not(c)');
    expect(graphNamed(model, 'then_branch').outputs).toEqual([valueNamed(model, 'late').id]);
    expect(names(model, capturedBy(model, model.operations[0]))).toEqual(['late']);
  });

  test('read the outer value of a name that they go on to hide', () => {
    const model = onnxModel('input x; y = If(x, then_branch={ x = Not(x); output x })');
    const { inputs, outputs } = operationNamed(model, 'Not');
    expect(inputs).toEqual(model.graphs[model.mainGraph].inputs);
    expect(graphNamed(model, 'then_branch').outputs).toEqual(outputs);
  });

  test('do not decide the type of an outer value', () => {
    const model = onnxModel(`
      input c
      a = Not(c)
      y = If(c, then_branch={ value a: bool[1]; output a: bool[1] })
      value a: bool[n]
    `);
    expect(formatType(valueNamed(model, 'a').type)).toBe('bool n');
  });

  test('that are siblings may use the same names', () => {
    const model = onnxModel(`
      input c
      y = If(c, then_branch={ t = Not(c); output t }, else_branch={ weight t: bool[]; output t })
    `);
    const origins = model.values.filter(({ name }) => name === 't').map(({ origin }) => origin);
    expect(origins).toEqual(['result', 'weight']);
    expect(warnings(model)).toEqual([]);
  });

  test('may come as a list, on any operator', () => {
    const model = onnxModel('y = com.example.Switch()', ({ graph }) => {
      graph.node[0].attribute.push({ name: 'cases', type: 'GRAPHS', graphs: [{}, {}] });
    });
    expect(model.graphs.map(({ name }) => name)).toEqual(['main', 'cases[0]', 'cases[1]']);
  });

  const nested = (depth) =>
    depth === 0 ? 'y = Not(c)' : `y = If(c, then_branch={ ${nested(depth - 1)} })`;

  test('nest 30 deep', () => {
    const model = onnxModel(`input c; ${nested(30)}`);
    expect(model.graphs).toHaveLength(31);
    expect(valueNamed(model, 'c').users).toHaveLength(31);
  });
});

describe('training graphs', () => {
  test('are read, and see the values of the main graph', () => {
    const model = onnxModel('weight w: float32[1]', (proto) => {
      const algorithm = { node: [{ opType: 'Neg', input: ['w'], output: ['w_new'] }] };
      const updateBinding = [{ key: 'w', value: 'w_new' }];
      proto.trainingInfo = [{ initialization: {}, algorithm, updateBinding }];
    });
    expect(model.graphs.map(({ name }) => name)).toEqual(['main', 'initialization', 'algorithm']);
    expect(valueNamed(model, 'w').users).toEqual([0]);
    expect(model.containers[0].properties).toEqual([
      { title: 'Update bindings', properties: [{ name: 'w', value: 'w_new' }] },
    ]);
  });
});
