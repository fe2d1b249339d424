import { describe, expect, test } from 'vitest';
import { resolved } from '../support/inspect';
import { onnxDocument } from '../support/onnx';

// Many of its names are also words of messages.
const document = onnxDocument(`
  input input; input x; input images; input c: bool[]
  weight "stem.weight": float32[1]
  conv: "0" = Conv(input, "stem.weight")
  Add: "1" = Add("0", x)
  /enc/attn/Add: "/enc/attn/Add_output_0" = Add("1", images)
  /enc/attn/Add_1: "/enc/attn/Add_1_output_0" = Add("/enc/attn/Add_output_0", x)
  /attn/Add: shape = Add(x, x)
  "383" = Mod("/enc/attn/Add_1_output_0", x)
  "onnx::Gather_72" = Trilu("383")
  "my layer": t = Tanh("onnx::Gather_72")
  größe_1: u = Relu(t)
  If_0: output = If(c, then_branch={ Reshape_5: r = Reshape(u, shape); output r })
  output output`);

const follow = (text: string) => resolved(document, text);
const ends = (paths: string[]) => paths.map((path) => path.split(' / ').at(-1));
const { search, pathOf } = document.api.model;
const find = (text: string) =>
  ends(search({ text }, { start: 0, count: 99 }).rows.map(({ element }) => pathOf(element)));

const running = (operator: string, name: string) =>
  `Non-zero status code returned while running ${operator} node. Name:'${name}' Status Message:`;

describe('a message leads to what it names, as a path and in Find', () => {
  test.each([
    ['a name in quotes', "'/enc/attn/Add'", '/enc/attn/Add'],
    ['a word in typographic quotes', '“conv”', 'conv'],
    ['a piece of a message', "Name:'/attn/Add'", '/attn/Add'],
    ['a name with a space', 'Could not fuse my layer.', '"my layer"'],
    ['a name with accents, amid Chinese', '错误: 节点größe_1无法转换', 'größe_1'],
    [
      'the longest name, and not the words or numbers',
      `[ONNXRuntimeError] : 1 : FAIL : ${running('Add', '/enc/attn/Add_1')} input 0 has the wrong shape`,
      '/enc/attn/Add_1',
    ],
    [
      'a name that is a word, and not the file of that name',
      `${running('Conv', 'conv')} /src/nn/conv.cc:58 input channels x 2 do not fit`,
      'conv',
    ],
    [
      'a name in brackets, and not the operator',
      'Load failed: Node (conv) Op (Add) [ShapeInferenceError] Incompatible dimensions',
      'conv',
    ],
    ['an input', 'Got invalid dimensions for input: images at index: 0 Got: 1', '%images'],
    ['an input called input', 'Invalid rank for input: input Got: 3 Expected: 4', '%input'],
    ['a weight', "Node input 'stem.weight' is not a graph input or initializer", '%stem.weight'],
    [
      'the inner operation before its owner',
      `${running('If', 'If_0')} ${running('Reshape', 'Reshape_5')} cannot be reshaped`,
      'Reshape_5 If_0',
    ],
    [
      'an unnamed operation, by its operator and result',
      '[E] [TRT] ModelImporter.cpp:773: While parsing node number 0 [Mod -> "383"]:',
      'Mod',
    ],
    [
      'both ends of a fused range',
      '[E] Error[10]: No implementation for {ForeignNode[onnx::Gather_72.../enc/attn/Add + (Unnamed Layer* 1) [Shuffle]]}.',
      '%onnx::Gather_72 /enc/attn/Add',
    ],
    ['a message with a division', 'Error: /attn/Add needs 3 / 4 of the memory', '/attn/Add'],
    ['a message that ends like a debug symbol', 'Error in node größe_1:relu', 'größe_1'],
    ['JSON', String.raw`{"level": "error", "text": "failed\n\"\/attn\/Add\" is bad"}`, '/attn/Add'],
    ['colours', '\x1b[1;31mfailed at \x1b[1mReshape_5\x1b[0m', 'Reshape_5'],
  ])('%s', (_, text, names) => {
    const { paths, error } = follow(text);
    expect([ends(paths).join(' '), error]).toEqual([names, undefined]);
    expect(find(text)).toEqual(ends(paths));
  });
});

describe('a log', () => {
  const chatter = Array.from(
    { length: 2000 },
    (_, i) => `[10:00:${i}] [V] [TRT] Parsing node: /enc/attn/Add [Add], error bound 0`,
  );

  test('leads to what its errors name, then to what unmarked lines do', () => {
    const log = [
      ...chatter,
      "[10:01:00] [W] [TRT] Layer 'conv' failed to use int8",
      "    session.run(None, {'images': x})",
      '[10:01:01] [E] [TRT] /enc/attn/Add_1: the shapes do not broadcast',
      '[10:01:01] [E] [TRT] It writes /enc/attn/Add_1_output_0',
      ...chatter,
    ].join('\r\n');
    expect(ends(follow(log).paths)).toEqual(['/enc/attn/Add_1', '%images']);
    expect(find(log)).toEqual(['/enc/attn/Add_1', '%images']);
  });

  test.each(['D:\\src\\conv.cc', 'the shape [N, C, H, W]', 'I/O'])('has no level in %s', (text) => {
    const log = `Error: ${text} in node Reshape_5\nThe Tanh node has failed too`;
    expect(follow(log)).toEqual({ paths: ['main / If_0 / then_branch / Reshape_5'], isSet: false });
  });

  test('whose errors name nothing says so', () => {
    expect(follow(chatter.join('\n'))).toMatchObject({ error: undefined });
    expect(follow([...chatter, '[E] Out of memory'].join('\n'))).toMatchObject({
      paths: ['main / /enc/attn/Add'],
      error: 'The errors in the text name nothing in this model, but its other lines do.',
    });
  });
});

describe('a guess is called one', () => {
  test.each([
    [running('Conv', '/attn/Add_output_0_nchwc'), '/attn/Add', 'derived from “/attn/Add”'],
    [`${running('Trilu', '')} the input has no shape`, 'Trilu', 'only the operator Trilu'],
    ['No importer registered for op: Mod. Trying a plugin', 'Mod', 'only the operator Mod'],
    ['The kernel of conv has too few weights', 'conv', 'unless its word “conv”'],
  ])('%s', (text, name, doubt) => {
    const { paths, error } = follow(text);
    expect([ends(paths), error]).toEqual([[name], expect.stringContaining(doubt)]);
  });
});

test.each([
  'The node /enc/attn/Add_12 did not run',
  'The node /dec/attn/Add did not run',
  "Required parameter 'x' of 0 is missing",
])('%j names nothing', (text) => {
  const error = 'The text names nothing in this model.';
  expect(follow(text)).toMatchObject({ paths: [], error });
  expect(find(text)).toEqual([]);
});

test('a filter is no message, and a bad path keeps its error', () => {
  expect(follow('Reshape_5 then')).toBeNull();
  expect(follow('Reshape_5.bias')).toBeNull();
  expect(follow('other / Reshape_5')).toMatchObject({
    paths: [],
    error: 'The model has no other.',
  });
  expect(follow('main / no such / Reshape_5').error).toContain('Step 2');
});

test.each([
  'Reshape_5 absent',
  'Reshape_5 > Softmax > Gelu',
  'op:Gelu reads:/attn/Add dtype != float32 attr:mode = linear',
  'Reshape_5 shape:[batch, heads, length, depth]',
])('the query %j still finds nothing', (text) => {
  expect(find(text)).toEqual([]);
});

test('Find takes a path', () => {
  expect(find('main / If_0 / then_branch / Reshape_5')).toEqual(['Reshape_5']);
});
