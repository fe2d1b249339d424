import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Terms, search } from '../../electron/analysis/search';
import { InputError } from '../../electron/io/input-error';
import { operationLabel } from '../../electron/model/model';
import { onnxModel } from '../support/onnx';

/** The hits in order, with `%` before a value. */
const found = (model, text, operator?) =>
  search(model, { text, operator })
    .map(({ kind, id }) =>
      kind === 'value' ? `%${model.values[id].name}` : operationLabel(model.operations[id]),
    )
    .join(' ');

function finds(source, cases) {
  const model = onnxModel(source);
  test.each(cases)('%s finds “%s”', (query, hits) => expect(found(model, query)).toBe(hits));
}

describe('words and patterns', () => {
  const source = `
    input x
    /layer1/conv/Conv: a = Conv(x)
    /layer10/conv/Conv: b = Conv(a)
    preconv: c = Relu(b)
    converted: conv = Cast(c)
  `;
  finds(source, [
    ['CONV', '/layer1/conv/Conv /layer10/conv/Conv %conv converted preconv'],
    ['conv layer10', '/layer10/conv/Conv'],
    ['relu pre', 'preconv'],
    ['conv -layer', '%conv converted preconv'],
    ['/layer1/', '/layer1/conv/Conv'],
    ['/layer1/conv/', '/layer1/conv/Conv'],
    ['/layer2/conv/', ''],
    ['/layer\\d\\d/conv/', '/layer10/conv/Conv'],
    ['/^(RELU|x)$/', 'preconv %x'],
    ['layer*0/conv', '/layer10/conv/Conv'],
    ['"layer*"', ''],
    ['input:0', ''],
    ['  ', ''],
  ]);

  test('can be confined to one operator', () => {
    const model = onnxModel(source);
    expect(found(model, '', 'Relu')).toBe('preconv');
    expect(found(model, 'conv', 'Cast')).toBe('converted');
  });

  test('ignore how an accent is encoded', () => {
    expect(found(onnxModel('input gro\u0308ße'), 'GRÖß')).toBe('%gro\u0308ße');
  });

  test('reach the last of 20,000 operations', () => {
    const chain = Array.from({ length: 20_000 }, (_, i) => `n${i}: v${i + 1} = Relu(v${i})`);
    const model = onnxModel(['input v0', ...chain].join('\n'));
    expect(found(model, 'n19999')).toBe('n19999');
    expect(found(model, 'Relu > name=n19999')).toBe('n19998 n19999');
  });
});

describe('names that look like syntax', () => {
  const names = ['input:0', 'Reshape:0', 'size:0', 'onnx::Add_3', 'a > b', 'p>q', '/Net[0]/', '"z'];
  const model = onnxModel(`input other, ${names.map((name) => JSON.stringify(name))}`);

  test.each(names)('%s is found', (name) => expect(found(model, name)).toBe(`%${name}`));

  test('are found beside fields', () => {
    expect(found(model, 'is:input shape:0')).toBe('%Reshape:0');
    expect(found(model, '"a > b" is:input')).toBe('%a > b');
  });

  test('are found whatever they are', () => {
    const unit = fc.constantFrom('op', 'rank', 'a', '1', ...':<>=!-/*"\\[( ');
    const name = fc.string({ unit, minLength: 1 }).filter((text) => text.trim() !== '');
    const isFound = fc.property(name, (text) => {
      expect(found(onnxModel(`input ${JSON.stringify(text)}`), text)).toBe(`%${text}`);
    });
    fc.assert(isFound, { seed: 1, numRuns: 300 });
  });
});

describe('fields of operations', () => {
  finds(
    `
    input x, mask
    plain: a = Conv(x, kernel_shape=[3, 3], strides=[1, 2])
    grouped: b = Conv(a, group=32, kernel_shape=[3, 1], auto_pad="SAME_UPPER")
    up: c = ConvTranspose(b, group=1) with source="decoder.py:12"
    leaky: d = LeakyRelu(c)
    steep: e = LeakyRelu(d, alpha=0.1)
    cast: f = Cast(mask, to=7)
    fused: logits = com.microsoft.FusedMatMul(e, f, seed=9007199254740993, body=@given)
  `,
    [
      ['op:conv', 'plain grouped'],
      ['op:Conv*', 'plain grouped up'],
      ['op:Cast,LeakyRelu', 'leaky steep cast'],
      ['op:/^(cast|fused)/', 'cast fused'],
      ['op!=Conv*,LeakyRelu', 'cast fused'],
      ['-op:Conv* -family:activation', 'cast fused'],
      ['name:leak', 'leaky'],
      ['name=a', '%a'],
      ['domain:com.microsoft', 'fused'],
      ['domain!=ai.onnx', 'fused'],
      ['reads:mask', 'cast'],
      ['op:Conv* reads!=a', 'plain up'],
      ['writes=logits', 'fused'],
      ['meta:decoder.py', 'up'],
      ['attr:group', 'grouped up'],
      ['attr:group>1', 'grouped'],
      ['attr:group >= 32', 'grouped'],
      ['attr:group=1', 'plain up'],
      ['attr:group!=1', 'grouped'],
      ['attr:alpha=0.1', 'steep'],
      ['op:LeakyRelu attr:alpha<0.1', 'leaky'],
      ['attr:alpha=0.01', 'leaky'],
      ['attr:kernel_shape=3x3', 'plain'],
      ['attr:kernel_shape=[3, 1]', 'grouped'],
      ['attr:kernel_shape=3,1', 'grouped'],
      ['attr:strides>1', 'plain'],
      ['attr:auto_pad=same*', 'grouped'],
      ['attr:to=int64', 'cast'],
      ['attr:to:7', 'cast'],
      ['attr:seed=9007199254740993', 'fused'],
      ['attr:seed=9007199254740992', ''],
      ['attr:body!=1', ''],
    ],
  );
});

describe('settings that are constant inputs', () => {
  finds(
    `
    input x, unknown
    weight one: int64[1] = [1], limit: float32[] = [0.1], on: bool[] = [1]
    two = Constant(value_ints=[0, 2])
    first: a = Squeeze(x, one)
    second: b = Unsqueeze(x, two)
    third: c = Squeeze(x, unknown)
    clip: d = Clip(x, _, limit)
    drop: e = Dropout(x, _, on)
  `,
    [
      ['attr:axes', 'first second'],
      ['attr:axes=1', 'first'],
      ['attr:axes!=1', 'second'],
      ['attr:axes=[0,2]', 'second'],
      ['attr:max=0.1', 'clip'],
      ['attr:min', ''],
      ['attr:training_mode=true', 'drop'],
    ],
  );
});

describe('fields of tensors', () => {
  finds(
    `
    input ids: int64[batch, max_length], video: float16[1, 3, 8, ?, 768], n: uint8[]
    input anyRank: float32, untyped, list: sequence<int32[2]>
    weight table: float32[2, 768]
    embed: hidden = Gather(table, ids)
    value hidden: float32[batch, max_length, 768]
  `,
    [
      ['dtype:int64', 'embed %ids'],
      ['dtype:int', 'embed %ids %list'],
      ['dtype:fp16,uint8', '%video %n'],
      ['dtype!=float,int', '%n'],
      ['is:input -dtype:float,int', '%n %untyped'],
      ['rank>4', '%video'],
      ['rank > 4', '%video'],
      ['rank:>=5', '%video'],
      ['rank<2', '%n'],
      ['dtype:int64 rank=3', ''],
      ['shape:*x768', 'embed %table %video %hidden'],
      ['is:value shape:?x768', '%table'],
      ['is:value shape:*x3x*', '%video'],
      ['shape:1×3×8×?×768', '%video'],
      ['is:value shape:[batch, max_length]', '%ids'],
      ['is:value shape:?xmax_lengthx768', '%hidden'],
      ['shape:scalar', '%n'],
      ['shape:768', ''],
      ['is:value dim:batch', '%ids %hidden'],
      ['is:input dim>100', '%video'],
      ['size>1.5k', 'embed %table'],
      ['size=1', '%n'],
      ['is:dynamic', 'embed %ids %video %hidden'],
      ['op:Gather is:dynamic dtype:int64', 'embed'],
    ],
  );
});

describe('roles and places', () => {
  finds(
    `
    input c
    weight w: int8[1], spare: int8[1]
    const: k = Constant(value_int=1)
    dead: d = Add(w, ghost)
    branch: y = If(c, then_branch={ inner: t = Add(w, k); output t })
    output y
  `,
    [
      ['is:weight', '%w %spare'],
      ['is:input,output', '%c %y %t'],
      ['is:constant -is:weight', 'const %k'],
      ['is:unused', 'dead %spare %d'],
      ['is:warned', '%ghost'],
      ['users>1', '%w'],
      ['in:then_branch', 'inner %t'],
      ['is:operation in=If', 'inner'],
      ['op:Add -in:branch', 'dead'],
      ['Constant > Add', 'const inner'],
    ],
  );
});

describe('chains', () => {
  finds(
    `
    input x
    /fc1/MatMul: a = MatMul(x)
    bias1: b = Add(a)
    act: c = Gelu(b)
    /fc2/MatMul: d = MatMul(c)
    bias2: e = Add(d, _)
    dims: s, _ = Shape(e)
    pick: g = Gather(s, axis=1)
  `,
    [
      ['MatMul > Add > Gelu', '/fc1/MatMul bias1 act'],
      ['matmul>add', '/fc1/MatMul bias1 /fc2/MatMul bias2'],
      ['Gelu->MatMul', 'act /fc2/MatMul'],
      ['Add > MatMul', ''],
      ['Add > * > MatMul', 'bias1 act /fc2/MatMul'],
      ['Mul > Add', ''],
      ['fc2 > Add', '/fc2/MatMul bias2'],
      ['Add > -Gelu', 'bias2 dims'],
      ['Add > op:Gelu,Relu', 'bias1 act'],
      ['shape > gather', 'dims pick'],
      ['shape>attr:axis>0', 'dims pick'],
      ['Shape > Add', ''],
    ],
  );

  test('find what listing every path finds, in any graph, cycles included', () => {
    const operator = fc.constantFrom('A', 'B', 'C');
    const nodes = fc.array(fc.tuple(operator, fc.array(fc.nat(7), { maxLength: 3 })), {
      minLength: 8,
      maxLength: 8,
    });
    const chain = fc.array(operator, { minLength: 2, maxLength: 4 });
    const agrees = fc.property(nodes, chain, (graph, steps) => {
      const line = ([op, reads], i) => `${i}: ${i} = ${op}(${reads})`;
      let paths = [[]];
      for (const step of steps) {
        const follows = (path, i) => path.length === 0 || graph[i][1].includes(path.at(-1));
        const candidates = [...graph.keys()].filter((i) => graph[i][0] === step);
        paths = paths.flatMap((path) =>
          candidates.filter((i) => follows(path, i)).map((i) => [...path, i]),
        );
      }
      expect(found(onnxModel(graph.map(line).join('\n')), steps.join(' > '))).toBe(
        [...new Set(paths.flat())].sort().join(' '),
      );
    });
    fc.assert(agrees, { seed: 2, numRuns: 200 });
  });
});

describe('a bad query', () => {
  const model = onnxModel(`input x: float32[2]; ${'a'.repeat(60)}!: y = Relu(x, alpha=1)`);

  test.each([
    ['dtpye:int64', '“dtpye” is not a field; the fields are name, op,'],
    ['rnk>4', '“rnk” is not a field'],
    ['op:', '“op:” is incomplete; write it like op:Conv'],
    ['op:,', 'in “op:,”, a value is missing'],
    ['attr:', '“attr:” is incomplete'],
    ['attr:group=', '“attr:group=” is incomplete; write it like attr:group>1'],
    ['attr:group<many', 'in “attr:group<many”, “many” is not a number'],
    ['rank>four', '“rank>” needs a number after it'],
    ['rank=four', '“four” is not a number'],
    ['op<Conv', 'op takes only “:”, “=” and “!=”'],
    ['dtype:int65', '“int65” is not an element type'],
    ['shape:1xx3', 'a dimension is missing'],
    ['is:heavy', '“heavy” is none of operation, value,'],
    ['MatMul >', '“>” needs a step on each side'],
    ['users>1 > Add', 'step 1 of the chain finds only values'],
    ['"open', 'the quote that starts "open is not closed'],
    ['/(open/', '/(open/ is not a valid regular expression: unterminated group'],
    ['/^(a+)+$/', 'the pattern takes too long'],
  ])('%s is told: %s', (text, message) => {
    expect(() => search(model, { text })).toThrow(
      expect.objectContaining({ name: 'InputError', message: expect.stringContaining(message) }),
    );
  });

  test('of any kind gives an InputError and no other', () => {
    const fields = ['op', 'attr', 'shape', 'rank', 'dtype', 'is', 'in', 'dim'];
    const unit = fc.constantFrom(...fields, '1', 'x', '->', ...':::<>=!-/*?",\\[]( ');
    let refused = 0;
    const isHandled = fc.property(fc.string({ unit }), (text) => {
      try {
        search(model, { text });
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        refused++;
      }
    });
    fc.assert(isHandled, { seed: 3, numRuns: 1000 });
    expect(refused).toBeGreaterThan(100);
  });
});

test("a list's filter takes plain words, in the name or the operator", () => {
  expect(new Terms('CONV layer1').occurIn('/layer1/a', 'Conv')).toBe(true);
  expect(new Terms('conv layer2').occurIn('/layer1/a', 'Conv')).toBe(false);
  expect(new Terms(' ').isEmpty).toBe(true);
});
