import type { Node } from './node';

/** How many codes each stored element of an operand holds. A type of 4 bits has its true shape. */
export function codesPerElement(node: Node, role: string): number {
  if (!node.has(`${role}Bits`)) return 1;
  const isBytes = node.type(role) === 'uint8' || node.type(role) === 'int8';
  return isBytes ? 8 / node.positive(`${role}Bits`) : 1;
}
