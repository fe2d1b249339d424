import { expect, test } from 'vitest';
import { parseSupported, unsupportedOperations } from '../../../electron/analysis/checks/checks';
import { onnxModel } from '../../support/onnx';

const model = onnxModel(`
  input x: float32[2]; c = Constant(value_float=1.0)
  a = Add(x, c); r = Relu(a); g = com.microsoft.Gelu(r); y = local.F(g); output y
  function local.F(v) { t = Tanh(v); output t }`);

const lacking = (file) =>
  unsupportedOperations(model, parseSupported(file)).map(({ operator }) => operator.name);

test.each([
  ['one a line', 'Add\nRelu\nGelu\n'],
  ['with commas', 'Add, Relu,Gelu'],
  ['wrapped', 'Add, Relu,\nGelu, Conv,\n'],
  ['with comments', '# Tanh is missing\nAdd  # not Tanh\n// Tanh\nRelu\nGelu'],
  ['from Notepad', Buffer.from('\ufeffAdd\r\nRelu\r\nGelu\r\n')],
  ['from PowerShell', Buffer.from('\ufeffAdd\r\nRelu\r\nGelu\r\n', 'utf16le')],
  ['in big-endian UTF-16', Buffer.from('\ufeffAdd\nRelu\nGelu', 'utf16le').swap16()],
  ['in UTF-16 without a mark', Buffer.from('Add\r\nRelu\r\nGelu\r\n', 'utf16le')],
  ['in Windows-1252', Buffer.from('\x93Add\x94, \x93Relu\x94, \x93Gelu\x94', 'latin1')],
  ['as a table with quoted notes', 'note,op\n"a, Tanh",Add\n"2\n,Tanh",Relu\n"see //b",Gelu'],
  [
    'as a Markdown table',
    '| op | since |\n| --- | --- |\n| `Add` | 7 |\n| Relu | 6 |\n| Gelu | 1 |',
  ],
  ['with domains', 'ai.onnx::Add\nai.onnx.Relu\ncom.microsoft:Gelu\ncom.example::Tanh'],
  ['as a table', 'operator,instead of\nAdd,Sum\nRelu,Tanh\nGelu,Erf'],
  ['as a table without a heading', '"Add";13;Tanh\n"Relu";14;\n"Gelu";1;'],
  ['as a titled table', 'Tanh and more\n\nsince\tOp type\n13\tAdd\n\tRelu\n1\tGelu'],
  ['as JSON', '["Add", "Relu", "Gelu"]'],
  ['in another case', '- add\n- RELU\n- gelu'],
])('a list %s', (_, file) => {
  expect(lacking(file)).toEqual(['Tanh']);
});

test('what is no list is refused', () => {
  expect(() => parseSupported('# nothing yet\n')).toThrow('it lists no operators');
  expect(() => parseSupported(Buffer.from([8, 1, 0, 0]))).toThrow('it is not a text file');
});
