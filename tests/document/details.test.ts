import { describe, expect, test } from 'vitest';
import { THE_MODEL } from '../../electron/contract/element';
import { finish } from '../../electron/model/job';
import { elementNamed, graphNamed, onnxDocument } from '../support/onnx';

/** The inspector's content, with each row as the line that a reader sees. */
function inspect(document, target, inFull = []) {
  const element = typeof target === 'string' ? elementNamed(document.model, target) : target;
  const { details } = document.api.inspector.select(element, inFull);
  const line = ({ label, link, value, block, remark }) =>
    [label, link?.text, value, block, remark].filter(Boolean).join(' | ');
  const lines = details.sections.map(({ title, rows }) => [title, rows.map(line)]);
  const section = (title) => details.sections.find((each) => each.title === title);
  return { ...details, ...Object.fromEntries(lines), section };
}

const convolution = onnxDocument(`
  input x: float32[1, 3, 8, 8], b
  weight w: float32[2, 3, 3, 3], b: float32[2] = [0.5, -1]
  conv: y = Conv(x, w, b, strides=[2, 2], group=1)
  output y: float32[1, 2, 3, 3]
`);

const branching = onnxDocument(`
  input c
  weight w: float32[1] = [7]
  y = If(c, then_branch={ t = Neg(w); output t }, else_branch={ e = Abs(w); output e })
  call: z = local.F(y)
  function local.F(p) { q = Relu(p); output q }
`);

describe('an operation', () => {
  test('names its arguments, links them, and spells out small weights', () => {
    const details = inspect(convolution, 'conv');
    expect(details).toMatchObject({
      title: 'Conv',
      subtitle: 'conv',
      reference: { text: 'ai.onnx v11' },
      Inputs: [
        'X | x | f32 1×3×8×8',
        'W | w | f32 2×3×3×3',
        'B | b | f32 2 | [0.5, -1] | a default that callers may override',
      ],
      Outputs: ['Y | y | f32 1×2×3×3'],
    });
    const [{ link }] = details.section('Inputs').rows;
    expect(link.element).toEqual(elementNamed(convolution.model, '%x'));
  });

  test('lists its attributes, then the defaults that it does not set', () => {
    expect(inspect(convolution, 'conv').Attributes).toEqual([
      'strides | [2, 2]',
      'group | 1',
      'auto_pad | NOTSET (default)',
    ]);
  });

  test('gives a coded attribute with its meaning', () => {
    const { Attributes } = inspect(onnxDocument('input x; y = Cast(x, to=7)'), 'Cast');
    expect(Attributes[0]).toBe('to | int64 (7)');
  });

  test('shows an outer weight in both branches that use it', () => {
    const document = onnxDocument(`input c, x; weight w: float32[1] = [7]
      y = If(c, then_branch={ t = Add(x, w); output t }, else_branch={ e = Sub(x, w); output e })`);
    for (const name of ['Add', 'Sub']) {
      expect(inspect(document, name).Inputs[1]).toMatch(/^B \| w .*\[7\]/);
    }
  });

  test('marks arguments that are left out or undefined', () => {
    expect(inspect(onnxDocument('input s; y = Resize(x, _, _, s)'), 'Resize').Inputs).toEqual([
      'X | x | nothing defines it',
      'roi | not given',
      'scales | not given',
      'sizes | s',
    ]);
  });

  test('shows what its branches capture, and so do they', () => {
    expect(inspect(branching, 'If')).toMatchObject({
      'Captured from outside': ['w | f32 1 | [7]'],
      Subgraphs: ['then_branch | 1', 'else_branch | 1'],
    });
    expect(inspect(branching, 'Neg').Inputs).toEqual(['X | w | f32 1 | [7]']);
    expect(inspect(branching, 'Abs').Inputs).toEqual(['X | w | f32 1 | [7]']);
  });

  test('leads to the function that it calls, which leads back', () => {
    const { id } = graphNamed(branching.model, 'F');
    expect(inspect(branching, 'call').Calls).toEqual(['F | 1']);
    expect(inspect(branching, { kind: 'graph', id })['Run by']).toEqual(['call | F']);
  });
});

describe('a value', () => {
  test('has a type, a producer and users', () => {
    expect(inspect(convolution, '%x')).toMatchObject({
      title: 'Input',
      Type: ['Element | float32', 'Shape | 1×3×8×8'],
      Users: ['X | conv | Conv'],
    });
    expect(inspect(convolution, '%y')).toMatchObject({
      title: 'Output',
      Producer: ['conv | Conv'],
    });
  });

  test('that is a weight has a size and values', () => {
    expect(inspect(convolution, '%b')).toMatchObject({
      title: 'Weight',
      Data: ['Elements | 2', 'Size | 8 B', 'Stored | in the model file'],
      Values: ['[0.5, -1]'],
    });
  });

  test('that is empty, a scalar, of unknown rank or of unknown type looks like no other', () => {
    const document = onnxDocument('input a: int8[0, 3], b: int8[], c: int8, d');
    expect(['%a', '%b', '%c', '%d'].map((name) => inspect(document, name).Type.at(-1))).toEqual([
      'Shape | 0×3',
      'Shape | scalar',
      'Shape | unknown rank',
      'Type | unknown',
    ]);
  });

  test('whose data is at fault shows the fault and no values, as the model does', () => {
    const document = onnxDocument('weight w: int8[1]', ({ graph }) => {
      graph.initializer[0].dataType = 99;
    });
    const warning = 'The data of “w” cannot be read: its element type 99 is unknown.';
    expect(inspect(document, '%w')).toMatchObject({
      Warnings: [warning],
      Values: ['Unreadable: its element type 99 is unknown.'],
    });
    expect(inspect(document, THE_MODEL).Warnings).toEqual([`w | ${warning}`]);
  });
});

describe('the model', () => {
  test('shows its file, opsets, inputs and outputs', () => {
    expect(inspect(convolution, THE_MODEL)).toMatchObject({
      title: 'model.onnx',
      Opsets: ['ai.onnx | 21'],
      Inputs: ['x | f32 1×3×8×8', 'b | f32 2 | [0.5, -1] | a default that callers may override'],
      Outputs: ['y | f32 1×2×3×3'],
    });
  });

  test('without operations shows the weight that is its output', () => {
    const document = onnxDocument('weight w: float32[1] = [7]; output w');
    expect(inspect(document, THE_MODEL).Outputs).toEqual(['w | f32 1 | [7]']);
  });
});

describe('what is long is abridged until it is asked for', () => {
  const numbers = Array.from({ length: 100 }, (_, i) => i);
  const document = onnxDocument(`
    weight w: int8[100] = [${numbers}]
    list: c = Constant(value_ints=[${numbers}])
    ${numbers.map((i) => `y${i} = Neg(w)`).join('\n')}
  `);

  test('a list of rows', () => {
    const abridged = inspect(document, '%w');
    expect(abridged.section('Users').isAbridged).toBe(true);
    expect(abridged.Users.at(-1)).toBe(`and ${101 - abridged.Users.length} more`);
    expect(inspect(document, '%w', ['Users']).Users).toHaveLength(100);
  });

  test('a list of values', () => {
    expect(inspect(document, 'list').section('Attributes').isAbridged).toBe(true);
    const full = inspect(document, 'list', ['Attributes']);
    expect(full.section('Attributes').rows[0].block).toBe(`[${numbers.join(', ')}]`);
    expect(full.section('Attributes').isAbridged).toBe(false);
  });

  test("a weight's values, which are read as its table scrolls", () => {
    const [tensor] = inspect(document, '%w').section('Values').rows[0].tensor.forms;
    const cells = finish(
      document.api.weights.cells(tensor, [], { start: 98, count: 5 }, { start: 0, count: 1 }),
    );
    expect(cells).toEqual([['98'], ['99']]);
  });
});
