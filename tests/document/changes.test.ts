import { expect, test } from 'vitest';
import { CHANGES_MEASURE } from '../../electron/contract/changes-api';
import { Document } from '../../electron/document/document';
import { changesAsCsv } from '../../electron/export/changes';
import { compared } from '../support/comparisons';
import { drawPicture, inContext } from '../support/documents';
import { onnxFile, operationNamed } from '../support/onnx';
import { overlayOf, painted } from '../support/overlays';

test('the inspector calls a value of a removed operation removed only if it is gone', async () => {
  const start = `input x; weight kept: float32[2] = [1, 2]; k = Constant(value=float32[] = [3])
    a = Sum(x, kept, k)`;
  const opened = await Document.compare([
    onnxFile(`${start}; weight gone: float32[3]; b = Max(a, kept, k, gone); y = Abs(b); output y`),
    onnxFile(`${start}; y = Abs(a); output y`),
  ]);
  const document = inContext(opened, { changes: { tolerance: 0, readsWeights: true } });
  const remarkOn = (id) =>
    document.api.inspector
      .select({ kind: 'value', id }, [])
      .details.sections.find(({ title }) => title === 'Before and after')?.rows[0].remark;
  expect(operationNamed(document.model, 'Max').inputs.map(remarkOn)).toEqual([
    undefined,
    'Unchanged.',
    undefined,
    'Only the earlier model has it.',
  ]);
});

test('a name that both models use stands for the operation of the later one', async () => {
  const { model } = await Document.compare([
    onnxFile(`input x; neg: a = Neg(x); relu: b = Relu(a); elu: c = Elu(b); exp: d = Exp(c)
      abs: y = Abs(d); output y`),
    onnxFile('input x; neg: b = Neg(x); exp: d = Exp(b); abs: y = Abs(d); output y'),
  ]);
  const overlay = overlayOf(model, 'tensor,error\nb,1\nc,2\ny,3\n');
  expect(painted(model, overlay)).toEqual({ neg: 1, elu: 2, abs: 3 });
});

test('the table of changes has those of inputs, outputs and opsets', () => {
  const model = (size, output) =>
    `input x: float32[${size}]; a = Relu(x); b = Neg(a); output ${output}`;
  const comparison = compared(model(1, 'a'), model(2, 'b'), ({ opsetImport }) => {
    opsetImport[0].version = 20;
  });
  expect(changesAsCsv(comparison).split('\n').slice(1, -1)).toEqual([
    '"changed","x",,"Inputs","f32 1","f32 2",,,,,',
    '"changed","a → b",,"Outputs","unknown","unknown",,,,,',
    '"changed","ai.onnx",,"Opsets","21","20",,,,,',
    '"changed","b",,"output from","Relu “a”","Neg “b”",,,,,',
  ]);
});

test('an output that was added is marked in the picture', async () => {
  const start = 'input x; a = Relu(x); y = Neg(a); output y';
  const document = await Document.compare([onnxFile(start), onnxFile(`${start}, a`)]);
  const { strings, boxes, shading } = drawPicture(document, undefined, CHANGES_MEASURE);
  const marks = [...shading.figure].map((figure, box) =>
    [boxes.title[box], figure].map((index) => strings[index]),
  );
  expect(marks.filter(([, figure]) => figure)).toEqual([['a', '+ added']]);
});
