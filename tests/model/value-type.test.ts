import { expect, test } from 'vitest';
import { formatType } from '../../electron/model/value-type';

test.each([
  [{ layout: 'NCHW', device: 'NPU' }, 'float16 1×3 NCHW on NPU', 'f16 1×3 NCHW @NPU'],
  [{ layout: 'ND' }, 'float16 1×3 ND', 'f16 1×3'],
  [{ device: 'CPU' }, 'float16 1×3 on CPU', 'f16 1×3 @CPU'],
])('a type shows its layout and device: %o', (placement, full, short) => {
  const type = { kind: 'tensor', elementType: 'float16', shape: [1, 3], ...placement } as const;
  expect([formatType(type), formatType(type, 'short')]).toEqual([full, short]);
});
