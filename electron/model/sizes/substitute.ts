import { multiply, product, sum } from './arithmetic';
import { max, min } from './comparison';
import { floorDivide } from './division';
import { fromTerms, isExpression, type Atom, type Size } from './expression';

const COMPOUNDS = { floor: floorDivide, min, max };

/** A size with other sizes in place of some of its symbols, which go by name. */
export function substitute(size: Size, replacements: ReadonlyMap<string, Size>): Size {
  if (!isExpression(size)) return size;
  function ofAtom(atom: Atom): Size {
    const { kind, name = '', operands } = atom;
    if (kind !== 'symbol' && kind !== 'unknown') {
      const parts = operands.map((operand) => substitute(operand, replacements));
      return parts.reduce((a, b) => COMPOUNDS[kind](a, b));
    }
    const replacement = kind === 'symbol' ? replacements.get(name) : undefined;
    return replacement === undefined ? fromTerms([{ coefficient: 1, atoms: [atom] }]) : replacement;
  }
  return sum(
    size.terms.map(({ coefficient, atoms }) => multiply(coefficient, product(atoms.map(ofAtom)))),
  );
}
