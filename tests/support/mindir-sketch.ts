// Small MindIR models for shape inference, whose results have no stored shapes.
import { Document } from '../../electron/document/document';
import { constant, mindIrBytes, node, parameter } from './mindir';
import { scratchFile } from './scratch';

const [FLOAT, UNKNOWN_RANK] = [1, -2];

function attributeOf(value) {
  if (value === null) return { type: 'NONE' };
  if (Array.isArray(value)) return { type: 'TUPLE', values: value.map(attributeOf) };
  if (typeof value === 'string') return { type: 'STRING', s: Buffer.from(value) };
  if (typeof value === 'boolean') return { type: 'BOOL', i: Number(value) };
  return Number.isInteger(value) ? { type: 'INT64', i: value } : { type: 'FLOAT', f: value };
}

/** `step('y = Softmax', ['x', -1])`: an input that is no name is a constant. */
export function step(head: string, inputs: unknown[] = [], attributes = {}) {
  const [name, type] = head.split(' = ');
  const names = inputs.map((input, i) => (typeof input === 'string' ? input : `${name}.${i}`));
  const attribute = Object.entries(attributes).map(([name, value]) => ({
    name,
    ...attributeOf(value),
  }));
  return [
    ...inputs.flatMap((input, i) =>
      typeof input === 'string' ? [] : constant(names[i], attributeOf(input)),
    ),
    node(name, type, names, { attribute }),
  ];
}

/** Its inputs go by name, with null for an unknown rank. It returns its last step's result. */
export function body(name: string, inputs: Record<string, number[] | null>, steps, weights = {}) {
  const zeros = (dims) => new Float32Array(dims.reduce((a, b) => a * b));
  return {
    name,
    input: Object.entries(inputs).map(([name, dims]) => ({
      name,
      tensor: [{ dataType: FLOAT, dims: dims ?? [UNKNOWN_RANK] }],
    })),
    parameter: Object.entries<number[]>(weights).map(([name, dims]) =>
      parameter(name, zeros(dims), dims),
    ),
    node: steps.flat(),
    output: [{ name: steps.flat().at(-1).name }],
  };
}

export async function sketchModel(main: object, ...functions: object[]) {
  return (await Document.open(scratchFile('sketch.mindir', mindIrBytes(main, { functions }))))
    .model;
}
