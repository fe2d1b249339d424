// The notation in which tests state an ONNX graph. Statements end at a new line or a semicolon.
//
//   input x: float32[batch, 3, ?]           also float32[] (scalar), float32 (any rank), or no type
//   weight w: float32[2] = [1, 2]           without values, it is all zeros
//   value y: sequence<int64[2]>             the type of a result; also optional<…>, map<string, …>
//   /block/conv: y = Conv(x, w, _, group=2) the name is optional, and _ leaves an argument out
//   a, b = com.example.Split(y, alpha=0.5, pads=[1, 1], mode="edge", value=int64[2] = [3, 4])
//   z = If(c, then_branch={ t = Relu(x); output t }, else_branch={ output x })
//   r = Relu(z) with namespace="encoder"    the node's metadata
//   output r: float32[1]
//   function local.Scale(p, by=2.0) { q = Mul(p, p, factor=@by); output q }
//
// Any name may be put in double quotes. A number with a point or an exponent is a float.
import { bytesOf } from './protobuf';

/** ONNX's numbers for the element types. */
export const DATA_TYPES = {
  float32: 1,
  uint8: 2,
  int8: 3,
  uint16: 4,
  int16: 5,
  int32: 6,
  int64: 7,
  string: 8,
  bool: 9,
  float16: 10,
  float64: 11,
  uint32: 12,
  uint64: 13,
  complex64: 14,
  complex128: 15,
  bfloat16: 16,
  float8_e4m3fn: 17,
  float8_e4m3fnuz: 18,
  float8_e5m2: 19,
  float8_e5m2fnuz: 20,
  uint4: 21,
  int4: 22,
  float4_e2m1fn: 23,
  float8_e8m0fnu: 24,
  uint2: 25,
  int2: 26,
};

/** The types that a weight can be written in. A float16 is given as its bit pattern. */
const ARRAYS = {
  float32: Float32Array,
  float64: Float64Array,
  float16: Uint16Array,
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  bool: Uint8Array,
};

const PUNCTUATION = /^[\n;,=:()[\]{}<>]$/;
/** A colon within a word belongs to it, as in `input:0`. */
const TOKEN = /"(?:[^"\\]|\\.)*"|[^\s;,=:()[\]{}<>]+(?::+[^\s;,=:()[\]{}<>]+)*|\n|\S/g;
const INTEGER = /^-?\d+$/;

/** The fields of a `ModelProto` that the text states, as protobufjs's `fromObject` takes them. */
export function parseOnnx(text: string) {
  const parser = new Parser(text);
  return { graph: { name: 'main', ...parser.graph(undefined) }, functions: parser.functions };
}

/** Gives each subgraph of a parsed model the name that runtimes ask for. */
export function nameSubgraphs({ graph }) {
  for (const { name, g } of graph.node.flatMap(({ attribute }) => attribute)) {
    if (g) nameSubgraphs({ graph: Object.assign(g, { name }) });
  }
}

class Parser {
  readonly functions = [];
  private readonly tokens: string[];
  private position = 0;

  constructor(text: string) {
    this.tokens = text.match(TOKEN) ?? [];
  }

  graph(closer: string | undefined) {
    const graph = { input: [], initializer: [], node: [], valueInfo: [], output: [] };
    while (!this.accept(closer)) {
      if (this.accept('\n') || this.accept(';')) continue;
      if (this.keyword('input')) graph.input.push(...this.several(() => this.valueInfo()));
      else if (this.keyword('output')) graph.output.push(...this.several(() => this.valueInfo()));
      else if (this.keyword('value')) graph.valueInfo.push(...this.several(() => this.valueInfo()));
      else if (this.keyword('weight')) graph.initializer.push(...this.several(() => this.weight()));
      else if (this.keyword('function')) this.functions.push(this.function());
      else graph.node.push(this.node());
    }
    return graph;
  }

  private node() {
    const name = this.peek(1) === ':' ? this.label(':') : undefined;
    const output = this.several(() => this.name());
    this.expect('=');
    const { name: opType, ...origin } = this.operator();
    const { input, attribute } = this.arguments();
    const entry = () => ({ key: this.label('='), value: this.name() });
    const metadataProps = this.accept('with') ? this.several(entry) : [];
    return { name, output, opType, ...origin, input, attribute, metadataProps };
  }

  private function() {
    const identity = this.operator();
    const { input, attribute: attributeProto } = this.arguments();
    this.expect('{');
    const { node, valueInfo, output } = this.graph('}');
    const outputNames = output.map(({ name }) => name);
    return { ...identity, input, attributeProto, node, valueInfo, output: outputNames };
  }

  /** `domain.Name:overload`, of which only the name is needed. */
  private operator() {
    const [, domain, name, overload] = /^(?:(.*)\.)?(.*?)(?::(.*))?$/s.exec(this.name());
    return { domain, name, overload };
  }

  private arguments() {
    const input = [];
    const attribute = [];
    this.list('(', ')', () => {
      if (this.peek(1) === '=') attribute.push({ name: this.label('='), ...this.attributeValue() });
      else input.push(this.name());
    });
    return { input, attribute };
  }

  private attributeValue() {
    if (this.accept('{')) return { type: 'GRAPH', g: this.graph('}') };
    if (this.peek().startsWith('@')) return { refAttrName: this.name().slice(1) };
    if (Object.hasOwn(DATA_TYPES, this.peek())) return { type: 'TENSOR', t: this.tensor() };

    const isList = this.peek() === '[';
    const items = isList ? this.list('[', ']', () => this.word()) : [this.word()];
    if (items.some((item) => item.startsWith('"'))) {
      const strings = items.map((item) => Buffer.from(JSON.parse(item)));
      return isList ? { type: 'STRINGS', strings } : { type: 'STRING', s: strings[0] };
    }
    if (items.every((item) => INTEGER.test(item))) {
      return isList ? { type: 'INTS', ints: items } : { type: 'INT', i: items[0] };
    }
    const floats = items.map(Number);
    return isList ? { type: 'FLOATS', floats } : { type: 'FLOAT', f: floats[0] };
  }

  private weight() {
    return { name: this.label(':'), ...this.tensor() };
  }

  private tensor() {
    const type = this.word();
    const dims = this.list('[', ']', () => Number(this.word()));
    const items = this.accept('=') ? this.list('[', ']', () => this.name()) : undefined;
    const header = { dataType: DATA_TYPES[type], dims };
    if (type === 'string') return { ...header, stringData: items.map((item) => Buffer.from(item)) };

    const count = dims.reduce((product, size) => product * size, 1);
    const numbers = items?.map(type.endsWith('int64') ? BigInt : Number);
    return { ...header, rawData: bytesOf(new ARRAYS[type](numbers ?? count)) };
  }

  private valueInfo() {
    return { name: this.name(), type: this.accept(':') ? this.type() : undefined };
  }

  private type() {
    const word = this.word();
    if (this.peek() === '<') {
      const [first, second] = this.list('<', '>', () => this.type());
      if (word !== 'map') return { [`${word}Type`]: { elemType: first } };
      return { mapType: { keyType: first.tensorType.elemType, valueType: second } };
    }
    if (!Object.hasOwn(DATA_TYPES, word)) this.fail(`an element type, not “${word}”,`);
    const dim = this.peek() === '[' ? this.list('[', ']', () => this.dimension()) : undefined;
    return { tensorType: { elemType: DATA_TYPES[word], shape: dim && { dim } } };
  }

  private dimension() {
    if (this.accept('?')) return {};
    return INTEGER.test(this.peek()) ? { dimValue: this.word() } : { dimParam: this.name() };
  }

  private several(item) {
    const items = [item()];
    while (this.accept(',')) items.push(item());
    return items;
  }

  /** Between brackets, lines may break anywhere and a comma may come last. */
  private list(opener: string, closer: string, item) {
    this.expect(opener);
    const items = [];
    while (!this.accept(closer)) {
      if (!this.accept(',') && !this.accept('\n')) items.push(item());
    }
    return items;
  }

  private label(separator: string) {
    const name = this.name();
    this.expect(separator);
    return name;
  }

  private name() {
    const word = this.word();
    if (word === '_') return '';
    return word.startsWith('"') ? JSON.parse(word) : word;
  }

  private word() {
    if (PUNCTUATION.test(this.peek() ?? '\n')) this.fail('a name or a number');
    return this.tokens[this.position++];
  }

  /** Before punctuation, a keyword is just a name. */
  private keyword(word: string) {
    return !PUNCTUATION.test(this.peek(1) ?? '\n') && this.accept(word);
  }

  private peek(ahead = 0) {
    return this.tokens[this.position + ahead];
  }

  private accept(token: string | undefined) {
    const isNext = this.peek() === token;
    if (isNext) this.position++;
    return isNext;
  }

  private expect(token: string) {
    if (!this.accept(token)) this.fail(`“${token}”`);
  }

  private fail(wanted: string): never {
    const rest = this.tokens.slice(this.position, this.position + 8).join(' ');
    throw new Error(`The fixture needs ${wanted} at: ${rest || 'its end'}`);
  }
}
