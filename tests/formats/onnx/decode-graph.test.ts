import fc from 'fast-check';
import protobuf from 'protobufjs/light.js';
import { expect, test } from 'vitest';
import { onnx } from '#generated/onnx.js';
import { decodeGraph } from '../../../electron/formats/onnx/decode-graph';
import { encodeOnnx, onnxModel } from '../../support/onnx';
import { bytesField, intField } from '../../support/protobuf';

/** What a decoder makes of these bytes, encoded again so that only the content counts. */
function outcome(decode, bytes) {
  let graph;
  try {
    graph = decode(protobuf.Reader.create(bytes));
  } catch {
    return 'refused';
  }
  return encodeOnnx('GraphProto', graph).toString('hex');
}

test('nodes decode as by the generated decoder, in any order of fields and after any damage', () => {
  const text = fc.constantFrom('', 'a', 'größe', 'x'.repeat(600));
  const field = fc.oneof(
    fc.tuple(fc.constantFrom(1, 1, 2, 3, 4, 6, 7, 8, 40), text),
    fc.tuple(
      fc.constant(5),
      text.map((name) => Buffer.concat([bytesField(1, name), intField(3, 1)])),
    ),
  );
  const node = fc.tuple(fc.array(field), fc.boolean()).map(([fields, isInOrder]) => {
    const ordered = isInOrder ? fields.toSorted(([a], [b]) => a - b) : fields;
    return bytesField(1, ...ordered.map(([number, content]) => bytesField(number, content)));
  });
  const parts = fc.array(fc.oneof(node, node, node, fc.constant(bytesField(2, 'name'))), {
    maxLength: 4,
  });
  const damage = fc.option(fc.tuple(fc.nat(40), fc.nat(255)), { freq: 2 });
  const agrees = fc.property(parts, damage, (fields, change) => {
    const bytes = Buffer.concat(fields);
    if (change) bytes[change[0]] = change[1];
    expect(outcome(decodeGraph, bytes)).toBe(outcome(onnx.GraphProto.decode, bytes));
  });
  fc.assert(agrees, { seed: 1, numRuns: 500 });
});

/** A small model goes to the generated decoder whole. */
const enlarge = ({ graph }) => (graph.docString = 'x'.repeat(10_000));

test('equal attributes are held once', () => {
  const { operations } = onnxModel('a = Cast(to=1); b = Cast(to=7); c = Cast(to=1)', enlarge);
  expect(operations[2].attributes).toBe(operations[0].attributes);
  expect(operations.map(({ attributes }) => attributes[0].value)).toEqual([1, 7, 1]);
});

test('nodes with equal attributes still have subgraphs and warnings of their own', () => {
  const branch = 'If(c, then_branch={ t = Not(ghost); output t })';
  const model = onnxModel(`input c; a = ${branch}; b = ${branch}`, enlarge);
  expect(model.graphs.map(({ owner }) => owner)).toEqual([-1, 0, 2]);
  expect(model.warnings).toHaveLength(2);
});
