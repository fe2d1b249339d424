import { isExpression, type Atom, type Size } from './expression';

/** A size's value, with numbers for its symbols and unknowns. NaN if one of them has none. */
export function evaluate(size: Size, valueOf: (leaf: Atom) => number): number {
  if (!isExpression(size)) return size ?? NaN;
  function ofAtom(atom: Atom): number {
    const operands = atom.operands.map((operand) => evaluate(operand, valueOf));
    if (atom.kind === 'floor') return Math.floor(operands[0] / operands[1]);
    return atom.kind === 'min' || atom.kind === 'max'
      ? Math[atom.kind](...operands)
      : valueOf(atom);
  }
  let sum = 0;
  for (const { coefficient, atoms } of size.terms) {
    sum += atoms.reduce((product, atom) => product * ofAtom(atom), coefficient);
  }
  return sum;
}

/** The symbols and unknowns in a size, some perhaps more than once. */
export function leavesOf(size: Size): Atom[] {
  if (!isExpression(size)) return [];
  const atoms = size.terms.flatMap((term) => term.atoms);
  return atoms.flatMap((atom) =>
    atom.operands.length > 0 ? atom.operands.flatMap(leavesOf) : atom,
  );
}
