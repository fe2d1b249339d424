import type { Folder } from '../../../io/folder';
import { NO_NOTES } from '../../../io/protobuf/notes';
import type { RawField, RawMessage } from '../../../io/protobuf/raw-message';
import { ELEMENT_TYPES, type ElementType } from '../../../model/element-type';
import { elementCount } from '../../../model/tensor/tensor';
import { schema } from '../messages';
import { TensorReader } from '../tensors';
import { elementTypeOf } from '../types';
import { delimited, type Piece } from '../write/encode';
import { Copier, headerOf, type CopiedTensor } from './copier';
import { noiseFor } from './noise';

/** What each name becomes, with a number. Those of one kind stay equal or distinct as they were. */
const RENAMED: Partial<Record<string, string>> = {
  'NodeProto.input': 'value',
  'NodeProto.output': 'value',
  'ValueInfoProto.name': 'value',
  'TensorProto.name': 'value',
  'FunctionProto.input': 'value',
  'FunctionProto.output': 'value',
  'NodeProto.name': 'node',
  'GraphProto.name': 'graph',
  'Dimension.dimParam': 'size',
  'FunctionProto.name': 'Function',
  'FunctionProto.overload': 'overload',
  'NodeProto.overload': 'overload',
  'AttributeProto.strings': 'text',
};

const DROPPED = new Set([
  '',
  'docString',
  'metadataProps',
  'denotation',
  'quantizationAnnotation',
  'configuration',
  'deviceConfigurations',
  'modelVersion',
]);

/** Lists of text that choose a behaviour. Others are class labels and vocabularies. */
const WORDS_OF_OPERATORS = new Set(['activations', 'nodes_modes']);
const PUBLIC_DOMAIN = /^(ai\.onnx|com\.microsoft|$)/;
const LONGEST_WORD = 64;
/** Up to this many integers are sizes, axes or pads, and up to that many round floats are scales. */
const LONGEST_SETTING = { ofIntegers: 64, ofFloats: 8 };

/** Copies messages with other names and other weights, and without their descriptions. */
export class Anonymiser extends Copier {
  private readonly aliases = new Map<string, Map<string, string>>();
  private readonly functionDomains: ReadonlySet<string>;
  private readonly functionKeys: ReadonlySet<string>;
  private readonly tensors: TensorReader;
  private seed = 0;

  constructor(folder: Folder, functions: readonly RawMessage[]) {
    super(folder);
    this.tensors = new TensorReader(NO_NOTES, folder);
    this.functionDomains = new Set(functions.map((each) => each.text('domain')));
    this.functionKeys = new Set(functions.map((each) => keyOf(each, 'name')));
  }

  override alias(kind: string, name: string): string {
    const aliases = this.aliases.get(kind) ?? new Map([['', '']]);
    if (!aliases.has(name)) aliases.set(name, `${kind}_${aliases.size}`);
    this.aliases.set(kind, aliases);
    return aliases.get(name) ?? '';
  }

  override field(field: RawField): Piece[] {
    const { name, owner } = field;
    if (DROPPED.has(name) || (name === 'domain' && owner.type.name === 'ModelProto')) return [];
    // A sparse tensor's indices must stay in order.
    const indices = name === 'indices' ? field.message : undefined;
    if (indices) return delimited(field.wire.number, super.content(indices));
    const text = this.textFor(field);
    return text === undefined
      ? super.field(field)
      : delimited(field.wire.number, [Buffer.from(text)]);
  }

  override tensor(tensor: RawMessage): CopiedTensor {
    const { dataType, dims } = headerOf(tensor);
    const type = elementTypeOf(dataType);
    const shape = (dims ?? []).map((size) => size.toNumber());
    if (this.isSetting(tensor, type, elementCount(shape))) return super.tensor(tensor);

    const header = tensor.fields.filter(({ name }) => ['dims', 'dataType', 'name'].includes(name));
    const verbatim = header.flatMap((field) => this.field(field));
    if (type !== 'string') return { verbatim, rawData: type && noiseFor(type, shape, ++this.seed) };
    const texts = tensor.all('stringData').map(({ wire, text }) => {
      return delimited(wire.number, [Buffer.from(this.alias('text', text))]);
    });
    return { verbatim: [...verbatim, ...texts.flat()] };
  }

  protected override looksInto(): boolean {
    return true;
  }

  protected override content(message: RawMessage): Piece[] {
    if (message.type.name === 'AttributeProto') return this.attribute(message);
    return message.type.name === 'TensorProto' ? this.wholeTensor(message) : super.content(message);
  }

  /** The classical operators keep their weights as lists of floats. */
  private attribute(attribute: RawMessage): Piece[] {
    const isFloats = ({ name }: RawField): boolean => name === 'floats';
    const { floats } = schema.decode(attribute.type, attribute.bytesOf(isFloats));
    const count = Array.isArray(floats) ? floats.length : 0;
    const isWeight = count > LONGEST_SETTING.ofFloats;
    const kept = attribute.fields.filter((field) => !isWeight || !isFloats(field));
    const noise = noiseFor('float32', [count], ++this.seed);
    return [
      ...kept.flatMap((field) => this.field(field)),
      ...(isWeight ? delimited(attribute.type.fields.floats.id, [noise]) : []),
    ];
  }

  /** Undefined for a field that holds no name. */
  private textFor(field: RawField): string | undefined {
    const { name, owner, wire } = field;
    if (name === 'strings' && WORDS_OF_OPERATORS.has(owner.text('name'))) return undefined;
    if (name === 's' && wire.end - wire.payload > LONGEST_WORD) return '';
    if (name === 'opType' && this.functionKeys.has(keyOf(owner, 'opType'))) {
      return this.alias('Function', field.text);
    }
    if (name === 'domain' && this.functionDomains.has(field.text)) {
      return PUBLIC_DOMAIN.test(field.text) ? undefined : this.alias('local', field.text);
    }
    const kind = RENAMED[`${owner.type.name}.${name}`];
    return kind && this.alias(kind, field.text);
  }

  /** What steers the model rather than being learned, and without which it would not run. */
  private isSetting(tensor: RawMessage, type: ElementType | undefined, count: number): boolean {
    if (!type || type === 'string') return false;
    const { family, bits } = ELEMENT_TYPES[type];
    if (count <= 1 || family === 'bool') return true;
    if (family !== 'float') return bits >= 32 && count <= LONGEST_SETTING.ofIntegers;
    if (count > LONGEST_SETTING.ofFloats) return false;

    const small = this.tensors.dense(schema.decode(tensor.type, tensor.bytesOf(Boolean)));
    return !small.fault && areScales([...small.read(0, count)].map(Number));
  }
}

/** Round numbers, or any after ones for the batch and the channels. */
function areScales(numbers: readonly number[]): boolean {
  const ones = numbers.filter((number) => number === 1);
  return ones.length >= 2 || numbers.every((number) => Number.isInteger(number * 8));
}

function keyOf(message: RawMessage, nameField: string): string {
  return JSON.stringify([message.text('domain'), message.text(nameField)]);
}
