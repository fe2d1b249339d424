import { checkLimit } from '../../limits';
import { isQuote } from './strings';
import type { Syntax } from './syntax';
import type { WireWriter } from './wire-writer';

/** The fields of what is written for each value. A word is a value without quotes. */
const FIELD = { path: 1, word: 2, text: 3 } as const;
const MAX_PATH_LENGTH = 256;

/** The values in a message of a text, or in those inside it, that the schema does not know. */
export class KeptFields {
  /** The names of the fields that lead to where the text is being read. */
  readonly path: string[] = [];
  private readonly values: { path: string; form: 'word' | 'text'; value: string }[] = [];
  private readonly occurrences = new Map<string, number>();

  constructor(private readonly syntax: Syntax) {}

  takeValue(depth = 0): void {
    checkLimit('messageDepth', depth);
    const { syntax, path } = this;
    if (syntax.cursor.isAt('[')) return syntax.eachItem(() => this.takeValue(depth + 1));
    const closer = syntax.openMessage();
    if (!closer) return this.add(isQuote(syntax.cursor.next()) ? 'text' : 'word', syntax.scalar());

    // Messages that repeat are told apart: `sampler`, `sampler[1]`.
    const last = path.length - 1;
    const name = path[last];
    const earlier = this.occurrences.get(this.pathText) ?? 0;
    this.occurrences.set(this.pathText, earlier + 1);
    if (earlier > 0) path[last] = `${name}[${earlier}]`;
    syntax.eachField(closer, (inner) => {
      path.push(inner);
      this.takeValue(depth + 1);
      path.pop();
    });
    path[last] = name;
  }

  add(form: 'word' | 'text', value: string): void {
    this.values.push({ path: this.pathText, form, value });
  }

  /** Writes the fields as the messages of the repeated field `number`. */
  write(wire: WireWriter, number: number): void {
    const put = (field: number, text: string): void =>
      wire.field(field, (out) => void out.append(Buffer.from(text)), false);
    for (const { path, form, value } of this.values) {
      wire.begin(number);
      put(FIELD.path, path);
      put(FIELD[form], value);
      wire.end();
    }
  }

  private get pathText(): string {
    return this.path.reduce((text, name) => `${text}.${name}`.slice(0, MAX_PATH_LENGTH));
  }
}
