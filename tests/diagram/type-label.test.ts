import { expect, test } from 'vitest';
import { FONTS } from '../../electron/contract/picture/metrics';
import { textWidth } from '../../electron/diagram/text-width';
import { typeLabel } from '../../electron/diagram/type-label';

const type = { kind: 'tensor', elementType: 'float32', shape: ['sequence', 4, 'floor(height/2)'] };

test.each([
  'f32 sequence×4×(floor(height/2))',
  'sequence×4×(floor(height/2))',
  'sequen…×4×(floor(height/2))',
  'sequence×4×…',
  'seq…×4×…',
])('a label with just the room for %s is that', (label) => {
  expect(typeLabel(type, textWidth(label, FONTS.detail))).toBe(label);
});
