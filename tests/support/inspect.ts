// An open document in plain words, for tests of any format.
import { expect } from 'vitest';
import { THE_MODEL } from '../../electron/contract/element';
import { NONE, inputName } from '../../electron/model/model';
import { Operation, Value } from '../../electron/model/rows';
import { elementCount } from '../../electron/model/tensor/tensor';

/** A graph's operations, each as `y = add(x: a, y: b)`. */
export function listing({ model }, graph = model.mainGraph) {
  const name = (id) => (id === NONE ? '-' : model.values[id].name);
  return model.graphs[graph].operations.map((id) => {
    const operation = model.operations[id];
    const inputs = operation.inputs.map((input, i) => `${inputName(operation, i)}: ${name(input)}`);
    const call = `${operation.operator.name}(${inputs.join(', ')})`;
    return [operation.outputs.map(name).join(', '), call].filter(Boolean).join(' = ');
  });
}

/** The results of a row's getters. */
function fieldsOf(row, { prototype }) {
  const names = Object.getOwnPropertyNames(prototype).filter((name) => name !== 'constructor');
  return Object.fromEntries(names.map((name) => [name, row[name]]));
}

/** All that a model says as plain data, with the elements of the tensors that can be read. */
export function plainModel(model) {
  const spell = (key, value) => {
    if (typeof value === 'bigint') return String(value);
    if (key === 'columns' || value === model.source) return undefined;
    if (value instanceof Operation) return fieldsOf(value, Operation);
    if (value instanceof Value) return { ...fieldsOf(value, Value), layout: undefined };
    if (!value?.read || value.error) return value;
    return { ...value, read: [...value.read(0, elementCount(value.shape))] };
  };
  return JSON.parse(JSON.stringify(model, spell));
}

export const tensorNamed = ({ model }, name: string) =>
  model.values.find((value) => value.name === name && value.tensor).tensor;

export function elementsOf(document, name: string) {
  const tensor = tensorNamed(document, name);
  return [...tensor.read(0, elementCount(tensor.shape))];
}

/** Holds a weight to the statistics and first elements that its format's own tools gave. */
export function expectWeight(
  document,
  { name, dtype, shape, first, min, max, mean, quantization },
) {
  expect(tensorNamed(document, name), name).toMatchObject({ elementType: dtype, shape });
  const elements = elementsOf(document, name).map(Number);
  const fold = (combine) => elements.reduce((a, b) => combine(a, b));
  const ours = [fold(Math.min), fold(Math.max), fold((a, b) => a + b) / elements.length];
  const tolerance = 1e-6 * Math.max(Math.abs(min), Math.abs(max));
  [min, max, mean, ...first].forEach((recorded, i) => {
    const error = Math.abs((ours[i] ?? elements[i - ours.length]) - recorded);
    expect(error, name).toBeLessThanOrEqual(tolerance);
  });
  quantization?.first.forEach((recorded, i) => {
    expect(tensorNamed(document, name).dequantized.read(i, 1)[0], name).toBeCloseTo(recorded, 5);
  });
}

export const warningsOf = ({ model }) => model.warnings.map(({ message }) => message);

/** The paths of what a pasted text leads to, and the fault if there is one. */
export function resolved(document, text: string | object) {
  const match = document.api.model.resolvePath(
    typeof text === 'string' ? text : JSON.stringify(text),
  );
  return (
    match && {
      ...match,
      hits: undefined,
      paths: match.hits.map(({ element }) => document.api.model.pathOf(element)),
    }
  );
}

export const elementAt = (document, path: string) =>
  path ? document.api.model.resolvePath(path).hits[0].element : THE_MODEL;

/** The inspector's values for the element at a path, by section and label. */
export function factsOf(document, path = '') {
  const { sections } = document.api.inspector.select(elementAt(document, path), []).details;
  const facts = (rows) => rows.map((row) => [row.label ?? row.link?.text, row.value ?? row.block]);
  return Object.fromEntries(
    sections.map(({ title, rows }) => [title, Object.fromEntries(facts(rows))]),
  );
}
