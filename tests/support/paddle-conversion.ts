// Paddle programs of one operation, in both forms, and their results as ONNX.
import path from 'node:path';
import { expect } from 'vitest';
import { Document } from '../../electron/document/document';
import { convert } from '../../electron/export/models';
import { unsupportedOperatorsOf } from '../../electron/export/paddle-to-onnx/conversion';
import { finish } from '../../electron/model/job';
import { valuesInRun } from './onnxruntime';
import { feed, fetch, op, programBytes, record, variable, weight } from './paddle';
import { pirOp, pirText, pirType, typed } from './paddle';
import { scratchFolder } from './scratch';

const TYPES = {
  float32: { paddle: 'FP32', pir: 'f32' },
  int32: { paddle: 'INT32', pir: 'i32' },
  int64: { paddle: 'INT64', pir: 'i64' },
  bool: { paddle: 'BOOL', pir: 'bool' },
};

/** A tensor whose sizes the program does not declare. */
export const open = (tensor) => ({ ...tensor, isOpen: true });
/** A weight of a ProgramDesc, or a constant of PIR. Other tensors are fed. */
export const stored = (tensor) => ({ ...tensor, isStored: true });
export const floats = (...values: number[]) => ({ type: 'FLOATS', floats: values });

const dimsOf = ({ shape, isOpen }) => (isOpen ? shape.map(() => -1) : shape);

/** A case in a ProgramDesc. A slot holds a tensor or a list; the results are `Out` or by slot. */
export function paddle(operator: string, slots: object, attributes: object, results) {
  const [inputs, weights, outputs] = [{}, {}, {}];
  const named = (bySlot: object, prefix: string, placeOf) =>
    Object.fromEntries(
      Object.entries(bySlot).map(([slot, tensors]) => {
        const names = [tensors].flat().map((tensor, i) => {
          placeOf(tensor)[`${prefix}${slot}${i}`] = tensor;
          return `${prefix}${slot}${i}`;
        });
        return [slot, names.join(' ')];
      }),
    );
  const reads = named(slots, '', ({ isStored }) => (isStored ? weights : inputs));
  const writes = named('shape' in results ? { Out: results } : results, 'new', () => outputs);
  const declared = (tensors: object, declare) =>
    Object.entries(tensors).map(([name, each]) =>
      declare(name, dimsOf(each), TYPES[each.type].paddle),
    );
  const program = programBytes({
    vars: [...declared({ ...inputs, ...outputs }, variable), ...declared(weights, weight)],
    ops: [
      ...Object.keys(inputs).map(feed),
      op(operator, reads, writes, attributes),
      ...Object.keys(outputs).map(fetch),
    ],
  });
  const records = Object.entries(weights).map(([name, each]) => [
    name,
    record(each.values, each.shape),
  ]);
  const files = { __model__: program, ...Object.fromEntries(records) };
  return { form: 'paddle', operators: [operator], attributes, files, inputs, outputs };
}

export const pirTypeOf = (tensor) =>
  Array.isArray(tensor)
    ? { '#': '0.t_vec', D: tensor.map(pirTypeOf) }
    : pirType(dimsOf(tensor), TYPES[tensor.type].pir);

function pirAttribute(value) {
  if (Array.isArray(value)) return typed('array', value.map(pirAttribute));
  return typed({ boolean: 'bool', string: 'str', number: 'f64' }[typeof value], value);
}

export const pirAttributes = (attributes: object) =>
  Object.fromEntries(Object.entries(attributes).map(([name, each]) => [name, pirAttribute(each)]));

/** A case in PIR. An operand or a result is a tensor, a list of them, or null if it is left out. */
export function pir(operator: string, operands: object[], attributes: object, ...results) {
  const [ops, inputs, outputs] = [[], {}, {}];
  let lastId = 0;
  const emit = (label: string, ids: number[], tensors: object[], settings = {}) => {
    const made = tensors.map((each) => [++lastId, each && pirTypeOf(each)]);
    ops.push(pirOp(label, ids, made, pirAttributes(settings)));
    return made.map(([id]) => id);
  };
  const give = (operand) => {
    if (!operand) return 0;
    if (Array.isArray(operand)) return emit('0.combine', operand.map(give), [operand])[0];
    if (operand.isStored)
      return emit('1.full_int_array', [], [operand], { value: operand.values })[0];
    inputs[`x${lastId}`] = operand;
    return emit('1.data', [], [operand], { name: `x${lastId}` })[0];
  };
  const take = (id: number, result) => {
    if (Array.isArray(result)) {
      emit('0.split', [id], result).forEach((member, i) => take(member, result[i]));
    } else if (result) {
      outputs[`y${id}`] = result;
      emit('1.fetch', [id], [result], { name: `y${id}` });
    }
  };
  const ids = emit(`1.${operator}`, operands.map(give), results, attributes);
  ids.forEach((id, i) => take(id, results[i]));
  const files = { 'm.json': pirText(...ops) };
  const operators = [operator.replace(/_$/, '')];
  return { form: 'pir', operators, attributes, files, inputs, outputs };
}

export async function modelOf(files: object) {
  const document = await Document.open(path.join(scratchFolder(files), Object.keys(files)[0]));
  return document.model;
}

export async function onnxOf(model, opset: number, options?): Promise<Buffer> {
  const chunks = [];
  const conversion = await convert(model, { opset, anySize: false, ...options });
  finish(conversion.files('m.onnx.data').model((chunk) => chunks.push(chunk)));
  return Buffer.concat(chunks);
}

export async function reasonsOf(model, opset: number): Promise<string[]> {
  const { statuses } = await convert(model, { opset, anySize: false });
  return unsupportedOperatorsOf(model, statuses).map(({ reason }) => reason);
}

/** Runs a model, and expects these outputs in this order. */
export async function expectOutputs(onnx: Buffer, inputs: object, expected: object, margin = 1e-4) {
  const outputs = await valuesInRun(onnx, inputs);
  expect(Object.keys(outputs)).toEqual(Object.keys(expected));
  for (const [name, { type, shape, values }] of Object.entries(expected)) {
    const rounded = outputs[name].values.map((value, i) =>
      Math.abs(value - values[i]) <= margin ? values[i] : value,
    );
    expect({ ...outputs[name], values: rounded }).toEqual({ type, shape, values });
  }
}
