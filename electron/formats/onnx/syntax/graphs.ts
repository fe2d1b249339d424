import type { MessageWriter } from '../../../io/protobuf/text/message-writer';
import { characterClass } from '../../../io/text-cursor';
import { AttributeParser, parseTensor } from './attributes';
import type { Tokens } from './tokens';
import { parseValue } from './types';

const OPERATOR_NAME = characterClass(/[\w.:-]/);
/** The domain ends at the last dot. A double colon, as in `aten::add`, starts no overload. */
const OPERATOR = /^(?:(?<domain>[^:]*)\.)?(?<opType>(?:[^:]|::)+)(?::(?<overload>[^:]+))?$/;

/** Reads graphs and functions, and puts their fields into the message that is open. */
export class GraphParser {
  private readonly attributes: AttributeParser;

  constructor(
    private readonly tokens: Tokens,
    private readonly writer: MessageWriter,
  ) {
    this.attributes = new AttributeParser(tokens, writer, () => this.graph());
  }

  graph(): void {
    const { tokens, writer } = this;
    const { cursor } = tokens;
    writer.put({ name: cursor.isAt('(') ? undefined : tokens.name('the name of a graph') });
    if (!cursor.isAt('=')) tokens.list('()', () => this.valueOrWeight('input'));
    tokens.arrow();
    tokens.list('()', () => writer.put({ output: parseValue(tokens) }));
    if (cursor.isAt('<')) tokens.list('<>', () => this.valueOrWeight('valueInfo'));
    this.nodes();
  }

  function(): void {
    const { tokens, writer } = this;
    const { cursor } = tokens;
    writer.put({ name: tokens.name('a function or the end of the file') });
    if (cursor.isAt('<')) tokens.list('<>', () => this.functionAttribute());
    tokens.list('()', () => this.parameter('input'));
    tokens.arrow();
    tokens.list('()', () => this.parameter('output'));
    if (cursor.isAt('<')) tokens.list('<>', () => writer.put({ valueInfo: parseValue(tokens) }));
    this.nodes();
  }

  /** An input with data stays an input, whose default that is. */
  private valueOrWeight(field: 'input' | 'valueInfo'): void {
    const { tokens, writer } = this;
    tokens.cursor.next();
    const { offset } = tokens.cursor;
    const value = parseValue(tokens);
    const hasData = tokens.cursor.take('=');
    if (field === 'input' || !hasData) writer.put({ [field]: value });
    if (!hasData) return;
    writer.message('initializer', () =>
      parseTensor(tokens, writer, value.name, value.type, offset),
    );
  }

  private functionAttribute(): void {
    const { tokens, writer } = this;
    const name = tokens.identifier('the name of an attribute');
    const hasDefault = tokens.cursor.isAt(':') || tokens.cursor.isAt('=');
    if (hasDefault) writer.message('attributeProto', () => this.attributes.parse(name));
    else writer.put({ attribute: name });
  }

  private parameter(field: 'input' | 'output'): void {
    const value = parseValue(this.tokens);
    this.writer.put({ [field]: value.name, valueInfo: value.type && value });
  }

  private nodes(): void {
    const { cursor } = this.tokens;
    cursor.expect('{');
    while (!cursor.take('}')) this.writer.message('node', () => this.node());
  }

  private node(): void {
    const { tokens, writer } = this;
    const { cursor } = tokens;
    const name = cursor.take('[') ? tokens.optionalName() : undefined;
    if (name !== undefined) cursor.expect(']');
    const output = this.names();
    cursor.expect('=', name === undefined && output.length === 0 ? 'a node or “}”' : '“,” or “=”');
    const { domain, opType, overload } = this.operator();
    writer.put({ output, name, opType });
    this.nodeAttributes();
    cursor.expect('(');
    const input = this.names();
    cursor.expect(')', '“,” or “)”');
    this.nodeAttributes();
    writer.put({ input, domain, overload });
  }

  /** Nothing before a comma is an omitted value, and nothing after the last one is no value. */
  private names(): string[] {
    const { tokens } = this;
    const names: string[] = [];
    while (tokens.isAtName() || tokens.cursor.isAt(',')) {
      names.push(tokens.optionalName());
      if (!tokens.cursor.take(',')) break;
    }
    return names;
  }

  private operator(): Partial<Record<string, string>> {
    const { cursor } = this.tokens;
    cursor.next();
    const { offset } = cursor;
    let text = '';
    for (let part; (part = cursor.word(OPERATOR_NAME)) !== '';) {
      text += part;
      if (!/[.:]$/.test(part) && !cursor.isAt('.') && !cursor.isAt(':')) break;
    }
    const parts = OPERATOR.exec(text)?.groups;
    if (!parts) throw cursor.unexpected('an operator', offset);
    return parts;
  }

  private nodeAttributes(): void {
    const { tokens } = this;
    if (!tokens.cursor.isAt('<')) return;
    tokens.list('<>', () => {
      const name = tokens.identifier('the name of an attribute');
      this.writer.message('attribute', () => this.attributes.parse(name));
    });
  }
}
