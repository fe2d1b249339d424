import type { Assumptions } from '../../contract/assumptions';
import type { Declaration } from '../model';
import type { Dimension, ValueType } from '../value-type';
import { multiply, subtract } from './arithmetic';
import { isExpression, symbol, type Size } from './expression';
import { parseSize, symbolsIn } from './parse';

/** The tensor's shape, also where it is inside a sequence, an optional or a map. */
function shapeWithin(type: ValueType | undefined): readonly Dimension[] {
  if (!type || type.kind === 'other') return [];
  if (type.kind === 'tensor') return type.shape ?? [];
  return shapeWithin(type.kind === 'map' ? type.value : type.element);
}

/** The symbols that these declarations use, in order of appearance. */
export function symbolsOf(inputs: readonly Declaration[]): string[] {
  const dimensions = new Set(inputs.flatMap(({ type }) => shapeWithin(type)));
  const texts = [...dimensions].filter((dimension) => typeof dimension === 'string');
  return [...new Set(texts.flatMap(symbolsIn))];
}

/** The sizes that the user's assumptions give a model's inputs and symbols. */
export class Bindings {
  readonly usesDefaults: boolean;
  private readonly sizes: Map<string, number>;
  private readonly shapes: Map<string, readonly number[]>;
  private readonly equations: readonly { text: string; size: number }[];

  constructor(inputs: readonly Declaration[], assumptions: Assumptions) {
    this.usesDefaults = !assumptions.ignoresDefaults;
    this.sizes = new Map(Object.entries(assumptions.symbols));
    this.shapes = new Map(Object.entries(assumptions.inputs));

    this.equations = inputs.flatMap(({ name, type }) => {
      const [declared, given] = [shapeWithin(type), this.shapes.get(name)];
      if (given?.length !== declared.length) return [];
      return declared.flatMap((text, axis) =>
        typeof text === 'string' ? [{ text, size: given[axis] }] : [],
      );
    });
    this.solveAll();
  }

  /** Gives an open symbol its size, and others the sizes that follow from that. */
  bind(name: string, size: number): void {
    this.sizes.set(name, size);
    this.solveAll();
  }

  get isEmpty(): boolean {
    return this.sizes.size === 0 && this.shapes.size === 0;
  }

  sizeOf(name: string): number | undefined {
    return this.sizes.get(name);
  }

  shapeOf(input: string): readonly number[] | undefined {
    return this.shapes.get(input);
  }

  /** A size as a file writes it, with the known symbols put in. */
  substitute(text: string): Size {
    return parseSize(text, (name) => this.sizes.get(name) ?? symbol(name, 0));
  }

  /** Whether the input is given a shape that its declaration rules out. */
  overrules({ name, type }: Declaration): boolean {
    const given = this.shapes.get(name);
    if (!given || type?.kind !== 'tensor' || !type.shape) return false;
    const excludes = (declared: Dimension, axis: number): boolean => {
      const size = typeof declared === 'string' ? this.substitute(declared) : declared;
      return typeof size !== 'object' && size !== given[axis];
    };
    return given.length !== type.shape.length || type.shape.some(excludes);
  }

  /** `past + new` can be solved only once one of the two is known. */
  private solveAll(): void {
    for (let known = -1; known < this.sizes.size;) {
      known = this.sizes.size;
      for (const { text, size } of this.equations) this.solve(text, size);
    }
  }

  /** Binds the symbol in `text` if it is the only one left, and is only scaled and shifted. */
  private solve(text: string, size: number): void {
    const rest = subtract(this.substitute(text), size);
    if (!isExpression(rest)) return;
    const [{ coefficient, atoms }] = rest.terms;
    const name = atoms[0].name;
    if (name === undefined) return;
    const offset = subtract(multiply(symbol(name, 0), coefficient), rest);
    if (typeof offset !== 'number') return;
    const solution = offset / coefficient;
    if (Number.isInteger(solution) && solution >= 0) this.sizes.set(name, Math.abs(solution));
  }
}
