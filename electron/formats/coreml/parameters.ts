// Some two hundred kinds of layer and model keep their parameters in a message each. The schema
// says all that is needed to show them, so one walk serves them all.
import type Long from 'long';
import protobuf from 'protobufjs/light.js';
import { formatBytes } from '../../contract/wording';
import { bufferSource } from '../../io/byte-source';
import { NO_NOTES, type DecodingNotes } from '../../io/protobuf/decode';
import { exactInteger } from '../../io/protobuf/numbers';
import type { Message } from '../../io/protobuf/schema';
import { formatAttribute, type Attribute, type AttributeValue } from '../../model/attribute';
import { listedTensor } from '../../model/tensor/listed';
import { packedTensor, type Tensor } from '../../model/tensor/tensor';
import { schema, type WeightsProto } from './messages';

export interface Parameters {
  /** The attributes of inner messages have dotted names. */
  readonly attributes: Attribute[];
  /** A layer's weights, whose shapes follow from its other parameters. */
  readonly weights: { name: string; proto: WeightsProto }[];
  /** Rows of numbers of one length, such as a linear model's coefficients. */
  readonly tables: Tensor[];
}

/** These messages get more than a list of their fields elsewhere. */
const SHOWN_ELSEWHERE = ['NeuralNetwork', 'TreeNode'];

export function readParameters(
  type: protobuf.ReflectionObject | null | undefined,
  message: object,
  notes: DecodingNotes,
): Parameters {
  const walk = new Walk(notes);
  if (type instanceof protobuf.Type) walk.message(type, message as Message, '');
  return walk;
}

/** A message's fields as names and texts, in full, since a comparison goes by them. */
export function describeMessage(
  type: protobuf.Type | string,
  message: object | null | undefined,
): [string, string][] {
  if (!message) return [];
  const resolved = typeof type === 'string' ? schema.type(type) : type;
  const { attributes } = readParameters(resolved, message, NO_NOTES);
  return attributes.map((each) => [each.name, formatAttribute(each, Infinity)]);
}

class Walk implements Parameters {
  readonly attributes: Attribute[] = [];
  readonly weights: Parameters['weights'] = [];
  readonly tables: Tensor[] = [];

  constructor(private readonly notes: DecodingNotes) {}

  message(type: protobuf.Type, message: Message, prefix: string): void {
    for (const field of type.fieldsArray) {
      const { resolvedType, partOf } = field;
      const value = message[field.name];
      const name = `${prefix}${field.name}`;
      if (partOf && value == null) continue;
      if (field.bytes) this.opaque(name, message, field);
      else if (!(resolvedType instanceof protobuf.Type)) this.scalars(name, field, value);
      else if (value == null || SHOWN_ELSEWHERE.includes(resolvedType.name)) continue;
      else if (field.repeated) this.messages(name, resolvedType, value as Message[]);
      else {
        // Which of several messages is set is itself a parameter, as "same" is for padding.
        if (partOf && (!onlyList(resolvedType) || partOf.name.endsWith('PaddingType'))) {
          this.attributes.push({ name: choiceName(prefix, partOf), value: field.name });
        }
        this.inner(name, resolvedType, value as Message);
      }
    }
  }

  private inner(name: string, type: protobuf.Type, message: Message): void {
    const list = onlyList(type);
    if (type.name === 'WeightParams') this.weights.push({ name, proto: message });
    else if (!list) this.message(type, message, `${name}.`);
    else if (list.resolvedType instanceof protobuf.Type) {
      this.messages(name, list.resolvedType, message[list.name] as Message[]);
    } else this.scalars(name, list, message[list.name]);
  }

  private messages(name: string, type: protobuf.Type, items: readonly Message[]): void {
    if (items.length === 0) return;
    const table = tableOf(name, type, items);
    if (table) {
      this.tables.push(table);
    } else if (holdsWeights(type)) {
      items.forEach((item, i) => this.inner(`${name}[${i}]`, type, item));
    } else {
      this.attributes.push({ name, value: items.map((item) => summarise(type, item)) });
    }
  }

  /** proto3 leaves out zeros, so an absent number is a stored 0. */
  private scalars(name: string, field: protobuf.Field, stored: unknown): void {
    const value = field.repeated
      ? ((stored ?? []) as unknown[]).map((item) => scalarOf(field, item))
      : scalarOf(field, stored);
    const isEmpty = value === '' || (Array.isArray(value) && value.length === 0);
    if (!isEmpty) this.attributes.push({ name, value, isFloat32: field.type === 'float' });
  }

  private opaque(name: string, message: Message, field: protobuf.Field): void {
    const inline = message[field.name] as Uint8Array | null;
    const bytes =
      this.notes.skipped(message, field.name)?.payload ?? (inline && bufferSource(inline));
    if (!bytes?.size) return;
    const tensor = packedTensor(
      { name, elementType: 'uint8', shape: [bytes.size], storage: 'in the model file' },
      bytes,
    );
    const meaning = `${formatBytes(bytes.size)} of opaque data`;
    this.attributes.push({ name, value: { kind: 'tensor', tensor }, meaning });
  }
}

function scalarOf({ type, long, resolvedType }: protobuf.Field, value: unknown): AttributeValue {
  if (type === 'string') return (value as string | null) ?? '';
  if (type === 'bool') return value === true;
  if (long) return value ? exactInteger(value as Long) : 0;
  const number = (value as number | null) ?? 0;
  return resolvedType instanceof protobuf.Enum
    ? (resolvedType.valuesById[number] ?? number)
    : number;
}

function choiceName(prefix: string, { name }: protobuf.OneOf): string {
  if (prefix === `${name}.`) return name;
  if (name === 'NonlinearityType') return `${prefix}function`;
  return `${prefix}${name.endsWith('PaddingType') ? 'padding' : name}`;
}

/** The field of a message that only wraps a list. */
function onlyList({ fieldsArray }: protobuf.Type): protobuf.Field | undefined {
  return fieldsArray.length === 1 && fieldsArray[0].repeated ? fieldsArray[0] : undefined;
}

function holdsWeights(type: protobuf.Type): boolean {
  return ['WeightParams', 'LSTMWeightParams', 'ActivationParams'].includes(type.name);
}

function tableOf(name: string, type: protobuf.Type, items: readonly Message[]): Tensor | undefined {
  const list = onlyList(type);
  if (list?.type !== 'double' && list?.type !== 'float') return undefined;
  const rows = items.map((item) => item[list.name] as number[]);
  const width = rows[0].length;
  if (rows.some(({ length }) => length !== width)) return undefined;

  const elements = new Float64Array(rows.length * width);
  rows.forEach((row, i) => elements.set(row, i * width));
  const elementType = list.type === 'double' ? 'float64' : 'float32';
  const shape = [rows.length, width];
  return listedTensor({ name, elementType, shape, storage: 'in the model file' }, elements);
}

/** One item of a list, as `key: value` or `name=value, …`. */
function summarise(type: protobuf.Type, item: Message): AttributeValue {
  const facts = describeMessage(type, item);
  if (type.name === 'EdgeSizes') return facts.map(([, size]) => Number(size));
  if ('key' in type.fields) return facts.map(([, text]) => text).join(': ');
  return facts.map(([name, text]) => (name ? `${name}=${text}` : text)).join(', ');
}
