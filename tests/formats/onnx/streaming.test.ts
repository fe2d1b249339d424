import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainModel } from '../../support/inspect';
import { onnxModel } from '../../support/onnx';
import { bytesField, intField } from '../../support/protobuf';

/** A small graph goes to the generated decoder whole, and a large one is streamed. */
function outcome(fields, isStreamed) {
  const docString = bytesField(10, 'x'.repeat(isStreamed ? 10_000 : 1));
  const opset = bytesField(8, intField(2, 21));
  const model = onnxModel(
    Buffer.concat([intField(1, 10), bytesField(7, ...fields, docString), opset]),
  );
  const { operations, values, warnings } = plainModel(model);
  return { operations, values, warnings };
}

test('streamed nodes, weights and types read as decoded ones do, in any order of fields', () => {
  const text = fc.constantFrom('', 'a', 'größe', 'x'.repeat(200), Buffer.of(0xff, 0x61));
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
  const weight = fc
    .tuple(text, fc.nat(3), fc.nat(3))
    .map(([name, size, stored]) =>
      bytesField(
        5,
        intField(1, size),
        intField(2, 2),
        bytesField(8, name),
        bytesField(9, Buffer.alloc(stored, 7)),
      ),
    );
  const valueInfo = fc
    .tuple(text, fc.nat(3))
    .map(([name, type]) =>
      bytesField(13, bytesField(1, name), bytesField(2, bytesField(1, intField(1, type)))),
    );
  const parts = fc.array(
    fc.oneof(node, node, weight, valueInfo, fc.constant(bytesField(2, 'name'))),
    {
      maxLength: 6,
    },
  );
  const agrees = fc.property(parts, (fields) => {
    expect(outcome(fields, true)).toEqual(outcome(fields, false));
  });
  fc.assert(agrees, { seed: 1, numRuns: 300 });
});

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
