import { debugInfo, op, packageFiles, program } from '../../support/coreml';
import { delegateCall, flattened, int, intList, jumpFalse, kernel } from '../../support/executorch';
import { method, move, ptdBytes, pteBytes, tensor, tensorList } from '../../support/executorch';
import { byteVector, flatBuffer, i32, ints, u8, vectorOf } from '../../support/flatbuffers';
import { float32 } from '../../support/weight-files';
import type { Seed } from './seed';

const KERNELS = method({
  values: [
    ...[tensor([2], { at: 0 }), tensor([2], { buffer: 1 }), tensor([2], { external: 'w' })],
    ...[int(1), intList([3]), tensorList([0, 2]), tensor([2], { at: 8 }), tensor([2], { at: 16 })],
  ],
  inputs: [0],
  outputs: [7],
  operators: ['aten::mm', 'aten::cat'],
  instructions: [kernel(0, [0, 1, 6, 6]), jumpFalse(3, 3), kernel(1, [5, 4, 7, 7]), move(6, 7)],
});

function delegating(id: string, payload: Buffer) {
  const fields = { values: [tensor(), tensor()], inputs: [0], outputs: [1], delegates: [id] };
  const forward = method({ ...fields, instructions: [delegateCall(0, [0, 1])] });
  return { model: pteBytes([forward], { payloads: [payload], named: { k: float32(1, 2) } }) };
}

const value = (id, constant = 0) => [
  u8(1),
  [Buffer.of(1, 0), i32(1), ints([2]), i32(constant), i32(id), i32(0), i32(id)],
];
const XNNPACK = [
  '0',
  vectorOf([[u8(2), [0, 1, -1, 2].map(i32)]]),
  vectorOf([value(0), value(1, 1), value(2)]),
  ...[i32(2), ints([0]), ints([2])],
  vectorOf([Buffer.alloc(0), float32(1, 2)].map((bytes) => [byteVector(bytes)])),
];

export const EXECUTORCH_SEEDS: Seed[] = [
  {
    name: 'ExecuTorch',
    files: {
      'model.pte': pteBytes([KERNELS], { buffers: [float32(1, 2)] }),
      'model.ptd': ptdBytes({ w: float32(3, 4) }),
    },
  },
  {
    name: 'ExecuTorch XNNPACK',
    files: delegating('XnnpackBackend', flatBuffer(XNNPACK, Buffer.from('XN01'))),
  },
  {
    name: 'ExecuTorch Core ML',
    files: {
      ...packageFiles(program([op('y', 'relu', { x: 'x' })]), {}, 'model.mlpackage'),
      'debug_info.json': debugInfo({ 'y:relu': [7] }),
      'metadata.json': '{"inputNames": ["x"], "outputNames": ["y"]}',
    },
    pack: (files) => delegating('CoreMLBackend', flattened(files)),
  },
];
