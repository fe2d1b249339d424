// What operations ask of sizes that are still open, such as total = past + new.
import type { OperationId, Value } from '../../model/model';
import { subtract } from '../../model/sizes/arithmetic';
import { evaluate, leavesOf } from '../../model/sizes/evaluate';
import {
  isExpression,
  isSame,
  loneAtom,
  textOf,
  type Atom,
  type Size,
} from '../../model/sizes/expression';
import type { Constraint } from '../../model/typing';
import type { Fact } from '../facts';

type Relation = readonly [kind: Constraint['kind'], a: Size, b: Size];

/** Real models have a few dozen different ones. */
const MAX_CONSTRAINTS = 1000;

/** Those of the rule that is running. They arise deep in helpers that know of no operation. */
let pending: Relation[] | undefined;

/** Notes a relation that the running rule could neither prove nor refute. */
export function constrain(...relation: Relation): void {
  const [, a, b] = relation;
  if ((isExpression(a) || isExpression(b)) && !isSame(a, b)) pending?.push(relation);
}

/** The name by which an input's size without a symbol is known. */
export const axisName = (input: string, axis: number): string => `${input}[${axis}]`;

export class Constraints {
  private readonly found = new Map<string, Constraint>();
  /** The names of the unknowns that stand for inputs' sizes, by their text. */
  private readonly axisNames = new Map<string, string>();

  get all(): Constraint[] {
    return [...this.found.values()];
  }

  addInput({ name }: Value, fact: Fact): void {
    const shape = fact?.kind === 'tensor' ? fact.shape : undefined;
    shape?.forEach((size, axis) => {
      const atom = loneAtom(size);
      if (atom?.kind === 'unknown') this.axisNames.set(atom.text, axisName(name, axis));
    });
  }

  /** Applies a rule, and keeps what it asks. `alwaysRuns` if no run can avoid the operation. */
  during<Result>(operation: OperationId, alwaysRuns: boolean, rule: () => Result): Result {
    const relations: Relation[] = (pending = []);
    try {
      return rule();
    } finally {
      pending = undefined;
      for (const relation of relations) this.add(operation, alwaysRuns, relation);
    }
  }

  private add(operation: OperationId, alwaysRuns: boolean, [kind, a, b]: Relation): void {
    const key = `${alwaysRuns} ${kind} ${textOf(a)} ${textOf(b)}`;
    if (a === null || b === null || this.found.has(key) || this.found.size >= MAX_CONSTRAINTS)
      return;
    const names = [a, b].flatMap(leavesOf).map((leaf) => this.nameOf(leaf));
    if (!names.every((name) => name !== undefined)) return;
    const variables = [...new Set(names)];
    const isBinding = alwaysRuns && kind === 'equal' && variables.length === 1;
    this.found.set(key, {
      operation,
      kind,
      variables,
      onlySolution: isBinding ? rootOf(subtract(a, b)) : undefined,
      sides: (sizes) => {
        const valueOf = (leaf: Atom): number => sizes.get(this.nameOf(leaf) ?? '') ?? NaN;
        return [evaluate(a, valueOf), evaluate(b, valueOf)];
      },
    });
  }

  private nameOf({ kind, name, text }: Atom): string | undefined {
    return kind === 'symbol' ? name : this.axisNames.get(text);
  }
}

/** Where a multiple of one variable, plus a constant, is 0. */
function rootOf(difference: Size): number | undefined {
  if (!isExpression(difference) || leavesOf(difference).length !== 1) return undefined;
  const [{ coefficient, atoms }, constant] = difference.terms;
  const root = Math.abs((constant?.coefficient ?? 0) / coefficient);
  const isRoot = atoms[0].operands.length === 0 && evaluate(difference, () => root) === 0;
  return isRoot && Number.isInteger(root) ? root : undefined;
}
