import { ELEMENT_TYPES } from '../element-type';
import { elementCount, type Elements, type Tensor } from './tensor';

/** The shortest digits that give this float32 back: 0.1 rather than 0.10000000149011612. */
export function formatFloat32(value: number): string {
  if (value === 0 || !Number.isFinite(value)) return formatFloat64(value);
  for (let digits = 1; digits < 9; digits++) {
    const candidate = Number(value.toPrecision(digits));
    if (Math.fround(candidate) === value) return String(candidate);
  }
  return String(Number(value.toPrecision(9)));
}

export function formatFloat64(value: number): string {
  return Object.is(value, -0) ? '-0' : String(value);
}

/**
 * A tensor's values as nested lists. One of more than `limit` elements is given as a flat list of
 * its first ones, with no brackets to suggest a shape. Throws if the data cannot be read.
 */
export function formatTensorValues(tensor: Tensor, limit: number): string {
  const count = elementCount(tensor.shape);
  const texts = formatElements(tensor, tensor.read(0, Math.min(count, limit)));
  if (count === 0) return '[]';
  if (count > limit) return `${texts.join(', ')}, …`;

  let level = texts;
  for (const size of tensor.shape.toReversed()) {
    const items = level;
    level = Array.from(
      { length: items.length / size },
      (_, row) => `[${items.slice(row * size, (row + 1) * size).join(', ')}]`,
    );
  }
  return level[0];
}

/** Each with the shortest digits that give it back. */
export function formatElements(tensor: Tensor, elements: Elements): string[] {
  if (Array.isArray(elements)) return elements.map((text) => JSON.stringify(text));
  if (!(elements instanceof Float64Array) || !tensor.elementType) {
    return Array.from<number | bigint, string>(elements, String);
  }

  const { family, bits } = ELEMENT_TYPES[tensor.elementType];
  if (family === 'bool') return Array.from(elements, (value) => String(value !== 0));
  if (family === 'float') return Array.from(elements, bits === 64 ? formatFloat64 : formatFloat32);
  if (family !== 'complex') return Array.from(elements, String);

  const format = bits === 128 ? formatFloat64 : formatFloat32;
  return Array.from({ length: elements.length / 2 }, (_, i) => {
    const imaginary = format(elements[2 * i + 1]);
    return `${format(elements[2 * i])}${imaginary.startsWith('-') ? '' : '+'}${imaginary}i`;
  });
}
