/** Coordinates are sums of fractions, and differ in their last bits. */
const SLACK = 0.01;

export function overlap(a, b) {
  const across = a.x + SLACK < b.x + b.width && b.x + SLACK < a.x + a.width;
  return across && a.y + SLACK < b.y + b.height && b.y + SLACK < a.y + a.height;
}

export function contains(outer, inner) {
  const farCorner = { x: inner.x + inner.width, y: inner.y + inner.height };
  return touches(outer, inner) && touches(outer, farCorner);
}

export function touches({ x, y, width, height }, point) {
  const across = point.x > x - SLACK && point.x < x + width + SLACK;
  return across && point.y > y - SLACK && point.y < y + height + SLACK;
}
