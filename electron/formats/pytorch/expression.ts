// Parses the expressions of Python that TorchScript's code and SymPy's formulas are made of.
// There are no operators among them: both write those as calls.

export type Expression =
  | { readonly kind: 'literal'; readonly value: null | boolean | number | bigint | string }
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'tuple' | 'list' | 'dictionary'; readonly items: readonly Expression[] }
  | { readonly kind: 'attribute'; readonly owner: Expression; readonly name: string }
  | {
      readonly kind: 'subscript';
      readonly owner: Expression;
      readonly items: readonly Expression[];
    }
  | CallExpression;

export interface CallExpression {
  readonly kind: 'call';
  readonly callee: Expression;
  readonly items: readonly Expression[];
  /** For each item, the keyword that it is passed by. */
  readonly keywords: readonly (string | undefined)[];
}

/** The text is more than these expressions, or less. */
export class ExpressionError extends Error {}

const TOKEN =
  /"[^"\\]*(?:\\.[^"\\]*)*"|'[^']*'|-?\d[\d.]*(?:e[+-]?\d+)?|-inf\b|[\p{L}_][\p{L}\p{N}_]*|\S/gu;
const CONSTANTS = new Map(
  Object.entries({
    None: null,
    True: true,
    False: false,
    inf: Infinity,
    '-inf': -Infinity,
    nan: NaN,
  }),
);
const MAX_DEPTH = 100;

/** Several expressions with commas between or after them are a tuple. */
export function parseExpression(text: string): Expression {
  const parser = new Parser(text.match(TOKEN) ?? []);
  return parser.tuple('', 0);
}

/** `torch.ops.aten`; undefined for anything but names with dots between them. */
export function dottedName(expression: Expression): string | undefined {
  if (expression.kind === 'name') return expression.name;
  if (expression.kind !== 'attribute') return undefined;
  const owner = dottedName(expression.owner);
  return owner && `${owner}.${expression.name}`;
}

class Parser {
  private position = 0;

  constructor(private readonly tokens: readonly string[]) {}

  tuple(end: string, depth: number): Expression {
    const { items } = this.items(end, depth);
    const hasComma = this.tokens[this.position - 2] === ',';
    return items.length === 1 && !hasComma ? items[0] : { kind: 'tuple', items };
  }

  /** A dictionary's keys and values come in turn. */
  private items(end: string, depth: number): Pick<CallExpression, 'items' | 'keywords'> {
    const items: Expression[] = [];
    const keywords: (string | undefined)[] = [];
    while (!this.accept(end)) {
      const isKeyword = this.tokens[this.position + 1] === '=';
      keywords.push(isKeyword ? this.tokens[(this.position += 2) - 2] : undefined);
      items.push(this.expression(depth + 1));
      const goesOn = this.accept(',') || (end === '}' && this.accept(':'));
      if (!goesOn && this.peek() !== end) throw new ExpressionError();
    }
    return { items, keywords };
  }

  private expression(outerDepth: number): Expression {
    if (outerDepth > MAX_DEPTH) throw new ExpressionError();
    let expression = this.atom(outerDepth);
    for (let depth = outerDepth; depth <= MAX_DEPTH; depth++) {
      const owner = expression;
      if (this.accept('.')) expression = { kind: 'attribute', owner, name: this.next() };
      else if (this.accept('('))
        expression = { kind: 'call', callee: owner, ...this.items(')', depth) };
      else if (this.accept('['))
        expression = { kind: 'subscript', owner, items: this.items(']', depth).items };
      else return expression;
    }
    throw new ExpressionError();
  }

  private atom(depth: number): Expression {
    const token = this.next();
    if (token === '(') return this.tuple(')', depth);
    if (token === '[') return { kind: 'list', items: this.items(']', depth).items };
    if (token === '{') return { kind: 'dictionary', items: this.items('}', depth).items };
    const constant = CONSTANTS.get(token);
    if (constant !== undefined) return { kind: 'literal', value: constant };
    if (/^["']./.test(token)) return { kind: 'literal', value: unescaped(token.slice(1, -1)) };
    if (/^-?\d/.test(token)) return { kind: 'literal', value: numberOf(token) };
    if (/^[\p{L}_]/u.test(token)) return { kind: 'name', name: token };
    throw new ExpressionError();
  }

  /** Empty at the end. */
  private peek(): string {
    return this.tokens.at(this.position) ?? '';
  }

  private next(): string {
    if (this.position >= this.tokens.length) throw new ExpressionError();
    return this.tokens[this.position++];
  }

  private accept(token: string): boolean {
    const isNext = this.peek() === token;
    if (isNext) this.position++;
    return isNext;
  }
}

function numberOf(token: string): number | bigint {
  const number = Number(token);
  return /^-?\d{16,20}$/.test(token) && !Number.isSafeInteger(number) ? BigInt(token) : number;
}

/** TorchScript writes each byte beyond ASCII in octal. */
function unescaped(text: string): string {
  return text.replace(/(?:\\[0-7]{3})+|\\(.)/g, (bytes, letter?: string) => {
    if (letter) return letter === 'n' ? '\n' : letter === 't' ? '\t' : letter;
    return Buffer.from(
      bytes
        .slice(1)
        .split('\\')
        .map((digits) => Number.parseInt(digits, 8)),
    ).toString();
  });
}
