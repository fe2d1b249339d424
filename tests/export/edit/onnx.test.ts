import { describe, expect, test } from 'vitest';
import { f32, bool, noise } from '../../support/arrays';
import { addOutput, editedBytes, metadata, refusalOf, removeOutput } from '../../support/edits';
import { rename, reportOn } from '../../support/edits';
import { onnxBytes, onnxFile } from '../../support/onnx';
import { nameSubgraphs } from '../../support/onnx-notation';
import { valuesInRun } from '../../support/onnxruntime';
import { bytesField } from '../../support/protobuf';

const withLocalOpset = (model) => {
  nameSubgraphs(model);
  model.opsetImport.push({ domain: 'local', version: 1 });
  for (const each of model.functions) each.opsetImport = model.opsetImport;
};

describe('a rename', () => {
  const nested = (x: string, y: string) => `
    input ${x}: float32[2], c: bool[]
    value t: float32[2]
    t = If(c, then_branch={
      u = If(c, then_branch={ v = Neg(${x}); output v }, else_branch={ w = Abs(${x}); output w })
      output u
    }, else_branch={ e = Relu(${x}); output e })
    ${y} = local.Twice(t)
    z = Add(${y}, ${x})
    output ${y}: float32[2], z: float32[2]
    function local.Twice(x) { y = Add(x, x); output y }`;

  test('reaches subgraphs, leaves a function its own names, and keeps the values', async () => {
    const file = onnxFile(nested('x', 'y'), withLocalOpset);
    const edited = await editedBytes(file, rename('x', 'image'), rename('y', 'scores'));
    expect(edited).toEqual(onnxBytes(nested('image', 'scores'), withLocalOpset));
    expect(await valuesInRun(edited, { image: f32([1, -2]), c: bool(1) })).toEqual({
      scores: f32([-2, 4]),
      z: f32([-1, 2]),
    });
  });

  test('passes over a subgraph that has an input of that name', async () => {
    const loop = (x: string) => `
      input ${x}: float32[2], n: int64[]
      y = Loop(n, _, ${x}, body={
        input i: int64[], go: bool[], x: float32[2]
        on = Identity(go); next = Neg(x); output on: bool[], next: float32[2]
      })
      output y: float32[2]`;
    expect(await editedBytes(onnxFile(loop('x')), rename('x', 'a'))).toEqual(onnxBytes(loop('a')));
  });

  test('reaches a default, annotations and training graphs, and keeps unknown fields', async () => {
    const modelWith = (w: string) =>
      Buffer.concat([
        bytesField(99, Buffer.from('w')),
        onnxBytes(
          `input ${w}: float32[1]; weight ${w}: float32[1]; y = Relu(${w}); output y`,
          (m) => {
            m.graph.quantizationAnnotation = [{ tensorName: w }];
            const algorithm = { node: [{ input: [w], output: ['next'], opType: 'Neg' }] };
            m.trainingInfo = [{ algorithm, updateBinding: [{ key: w, value: 'next' }] }];
          },
        ),
      ]);
    expect(await editedBytes(onnxFile(modelWith('w')), rename('w', 'gain'))).toEqual(
      modelWith('gain'),
    );
  });

  test.each([
    ['x', 'c', '“c” is taken, and a name must be unique in a graph and its subgraphs'],
    ['x', 'v', '“v” is taken'],
    ['x', '', 'a name cannot be empty'],
    ['t', 'q', 'no input or output “t”; it has “x”, “c”, “y”, “z”'],
  ])('of “%s” to “%s” is refused', async (from, to, reason) => {
    expect(await refusalOf(onnxFile(nested('x', 'y')), rename(from, to))).toContain(reason);
  });
});

describe('outputs', () => {
  const HEADS = `
    input x: float32[n, 2], bias: float32[2]
    weight shared: float32[2] = [2, 3], own: float32[2] = [5, 7]
    value b: float32[n, 2]
    a = Mul(x, shared)
    y = Relu(a)
    b = local.Sum(a, own)
    c = Add(b, bias)
    idle = Neg(b)
    z = Mul(c, shared)
    output y: float32[n, 2], z: float32[n, 2]
    function local.Sum(p, q) { r = Add(p, q); output r }`;

  test('an added one has its inferred type, and the others keep their values', async () => {
    const edited = await editedBytes(onnxFile(HEADS, withLocalOpset), addOutput('a'));
    const expected = HEADS.replace('z: float32[n, 2]', '$&, a: float32[n, 2]');
    const inputs = { x: f32([[1, -1]]), bias: noise([2]) };
    const before = await valuesInRun(onnxBytes(HEADS, withLocalOpset), inputs);
    expect(await valuesInRun(edited, inputs)).toEqual({ ...before, a: f32([[2, -3]]) });
    expect(edited).toHaveLength(onnxBytes(expected, withLocalOpset).length);
  });

  test('a removed one takes along all that only it needed', async () => {
    const file = onnxFile(HEADS);
    expect(await editedBytes(file, removeOutput('z'))).toEqual(
      onnxBytes(`
        input x: float32[n, 2]; weight shared: float32[2] = [2, 3]
        a = Mul(x, shared); y = Relu(a); output y: float32[n, 2]`),
    );
    expect((await reportOn(file, removeOutput('z'))).outcomes[0].notes).toEqual([
      'Also removed 4 operations, 1 weight, 1 function and the input “bias”, which nothing else needed.',
    ]);
  });

  test('what a subgraph reads stays', async () => {
    const text = (outputs: string) => `
      input x: float32[1], c: bool[]
      a = Neg(x)
      y = If(c, then_branch={ t = Abs(a); output t }, else_branch={ e = Abs(x); output e })
      output ${outputs}`;
    expect(await editedBytes(onnxFile(text('a, y')), removeOutput('a'))).toEqual(
      onnxBytes(text('y')),
    );
  });

  test.each([
    [[addOutput('y')], '“y” is an output already'],
    [[addOutput('r')], 'only a value of the main graph can be an output'],
    [[addOutput('nothing')], 'the model has no value “nothing”'],
    [[removeOutput('a')], 'the model has no output “a”; it has “y”, “z”'],
    [[removeOutput('y'), removeOutput('z')], '“z” is the only output'],
  ])('%j is refused', async (edits, reason) => {
    expect(await refusalOf(onnxFile(HEADS), ...edits)).toContain(reason);
  });
});

test('metadata is set in its place, added and removed', async () => {
  const modelWith = (entries: object) =>
    onnxBytes('input x; y = Relu(x); output y', (model) => {
      model.metadataProps = Object.entries(entries).map(([key, value]) => ({ key, value }));
    });
  const file = onnxFile(modelWith({ a: '1', b: '2', c: '3' }));
  const edits = [metadata('a', 'x=y'), metadata('b', ''), metadata('d', 'é')];
  expect(await editedBytes(file, ...edits)).toEqual(modelWith({ a: 'x=y', c: '3', d: 'é' }));
  expect(await refusalOf(file, metadata('e', ''))).toContain('no metadata “e”');
});

test('only what the edits bring counts against the result', async () => {
  const file = onnxFile('input x: float32[2]; y = Add(x, lost); output y: float32[2]');
  expect((await reportOn(file, rename('x', 'image'))).findings).toEqual([]);
});
