import { expect, test } from 'vitest';
import { formatAttribute } from '../../../electron/model/attribute';
import { NONE, inputName } from '../../../electron/model/model';
import { formatType } from '../../../electron/model/value-type';
import { graphNamed, onnxModel, operationNamed, valueNamed } from '../../support/onnx';

const calleeOf = (model, name) => model.graphs[operationNamed(model, name).callee]?.name;

test('a call matches by domain, name and overload', () => {
  const model = onnxModel(`
    input x
    plain: a = local.F(x)
    overloaded: b = local.F:fast(x)
    elsewhere: c = other.F(x)
    function local.F(p) { q = Relu(p); output q }
    function local.F:fast(p) { output p }
  `);
  expect(calleeOf(model, 'plain')).toBe('F');
  expect(calleeOf(model, 'overloaded')).toBe('F:fast');
  expect(operationNamed(model, 'elsewhere').callee).toBe(NONE);
  expect(inputName(operationNamed(model, 'plain'), 0)).toBe('p');
});

test('functions call later functions and themselves, or are never called', () => {
  const model = onnxModel(`
    function local.Outer(p) { call: q = local.Inner(p); output q }
    function local.Inner(p) { again: q = local.Inner(p); output q }
  `);
  expect([calleeOf(model, 'call'), calleeOf(model, 'again')]).toEqual(['Inner', 'Inner']);
  expect(model.graphs[model.mainGraph].operations).toEqual([]);
});

test('a body does not see the values of the main graph', () => {
  const model = onnxModel('input x; function local.F(p) { q = Add(p, x); output q }');
  expect(model.values[operationNamed(model, 'Add').inputs[1]]).toMatchObject({
    origin: 'undefined',
    graph: graphNamed(model, 'F').id,
  });
});

test("a body's attribute may refer to the caller's, which may have a default", () => {
  const model = onnxModel(`
    input x
    call: y = local.F(x)
    function local.F(p, slope=0.1) { q = LeakyRelu(p, alpha=@slope); output q }
  `);
  const shown = (attributes) => attributes.map((each) => [each.name, formatAttribute(each, 8)]);
  expect(shown(operationNamed(model, 'LeakyRelu').attributes)).toEqual([['alpha', '@slope']]);
  expect(shown(operationNamed(model, 'call').operator.defaults)).toEqual([['slope', '0.1']]);
});

test('the types in a body come from its value_info', () => {
  const model = onnxModel(
    'function local.F(p) { q = Relu(p); value p: int8[2], q: int8[3]; output q }',
  );
  const types = ['p', 'q'].map((name) => formatType(valueNamed(model, name).type));
  expect(types).toEqual(['int8 2', 'int8 3']);
});

test('a function has opsets of its own', () => {
  const model = onnxModel(
    'input x; new: y = Squeeze(x); function local.F(p) { old: q = Squeeze(p); output q }',
    ({ functions }) => (functions[0].opsetImport = [{ version: 11 }]),
  );
  expect(operationNamed(model, 'new').operator.origin).toBe('ai.onnx v21');
  expect(operationNamed(model, 'old').operator.origin).toBe('ai.onnx v11');
});
