// Reads what files write for a size: a name, or a formula as we, SymPy or PyTorch print it.
import { add, multiply, product, subtract } from './arithmetic';
import { max, min } from './comparison';
import { ceilDivide, floorDivide, modulo } from './division';
import type { Size } from './expression';

export type SymbolLookup = (name: string) => Size;

/** Exporters write these for a size without a name. Two of them need not be equal. */
const PLACEHOLDER = /^(\?|\*|-1|none|null|unk|unknown|dynamic|\s*)$/i;

/** A hyphen between letters belongs to a name, as in `batch-size`. */
const TOKEN =
  /"(?:[^"\\]|\\.)*"|[\p{L}_](?:[\p{L}\p{N}_.]|(?<=\p{L})-(?=\p{L}))*|\d+|\/\/|\*\*|\S/gu;
const MAX_FORMULA_LENGTH = 1000;
const MAX_POWER = 8;

class FormulaError extends Error {}

/** Text that is no formula is the name of one symbol. */
export function parseSize(text: string, lookUp: SymbolLookup): Size {
  if (PLACEHOLDER.test(text)) return null;
  return isFormula(text) ? new Parser(text, lookUp).whole() : lookUp(text);
}

export function symbolsIn(text: string): string[] {
  const names = new Set<string>();
  parseSize(text, (name) => {
    names.add(name);
    return null;
  });
  return [...names];
}

function isFormula(text: string): boolean {
  if (text.length > MAX_FORMULA_LENGTH || /^[a-z_]\w*$/i.test(text)) return false;
  try {
    new Parser(text, () => null).whole();
    return true;
  } catch (error) {
    if (error instanceof FormulaError || error instanceof SyntaxError) return false;
    throw error;
  }
}

class Parser {
  private readonly tokens: string[];
  private position = 0;

  constructor(
    text: string,
    private readonly lookUp: SymbolLookup,
  ) {
    this.tokens = text.match(TOKEN) ?? [];
  }

  whole(): Size {
    const size = this.sum();
    if (this.position < this.tokens.length) throw new FormulaError();
    return size;
  }

  private sum(): Size {
    let size = this.product();
    for (;;) {
      if (this.accept('+')) size = add(size, this.product());
      else if (this.accept('-')) size = subtract(size, this.product());
      else return size;
    }
  }

  private product(): Size {
    let size = this.power();
    for (;;) {
      if (this.accept('*')) size = multiply(size, this.power());
      else if (this.accept('//')) size = floorDivide(size, this.power());
      else if (this.accept('%')) size = modulo(size, this.power());
      else return size;
    }
  }

  private power(): Size {
    if (this.accept('-')) return multiply(this.power(), -1);
    const base = this.operand();
    if (!this.accept('**')) return base;
    const exponent = Number(this.next());
    if (!(exponent <= MAX_POWER)) throw new FormulaError();
    return product(Array<Size>(exponent).fill(base));
  }

  private operand(): Size {
    if (this.accept('(')) return this.closed(this.sum());
    const token = this.next();
    if (/^\d{1,15}$/.test(token)) return Number(token);
    if (token.startsWith('"')) return this.lookUp(JSON.parse(token) as string);
    if (!/^[\p{L}_]/u.test(token)) throw new FormulaError();
    return this.accept('(') ? this.closed(this.call(token.toLowerCase())) : this.lookUp(token);
  }

  private call(name: string): Size {
    if (name === 'floor') return floorDivide(...this.fraction());
    if (name === 'ceil' || name === 'ceiling') return ceilDivide(...this.fraction());
    const operands = [this.sum()];
    while (this.accept(',')) operands.push(this.sum());
    if (name === 'min') return operands.reduce(min);
    if (name === 'max') return operands.reduce(max);
    if (name === 'mod' && operands.length === 2) return operands.reduce(modulo);
    throw new FormulaError();
  }

  /** A sum of quotients, such as `height/2 - 1/2`, over one denominator. */
  private fraction(): [Size, Size] {
    let [top, bottom]: Size[] = [0, 1];
    for (let sign = 1; sign !== 0; sign = this.accept('+') ? 1 : -Number(this.accept('-'))) {
      const dividend = multiply(this.product(), sign);
      const divisor = this.accept('/') ? this.power() : 1;
      top = add(multiply(top, divisor), multiply(dividend, bottom));
      bottom = multiply(bottom, divisor);
    }
    return [top, bottom];
  }

  private closed(size: Size): Size {
    if (!this.accept(')')) throw new FormulaError();
    return size;
  }

  private next(): string {
    if (this.position === this.tokens.length) throw new FormulaError();
    return this.tokens[this.position++];
  }

  private accept(token: string): boolean {
    const isNext = this.tokens[this.position] === token;
    if (isNext) this.position++;
    return isNext;
  }
}
