import type protobuf from 'protobufjs/light.js';
import type { ProtobufSchema } from '../schema';
import { WireType, type OutlinedSource } from '../wire';
import type { Step } from './step';
import type { WireWriter } from './wire-writer';

type Plain = string | number | bigint | PlainMessage;

/** A message's fields by name. Its numbers are those that are stored as plain varints. */
export interface PlainMessage {
  [field: string]: Plain | Plain[] | undefined;
}

/** Writes messages by the names of their fields, for a parser of a format's own syntax. */
export class MessageWriter {
  constructor(
    private readonly wire: WireWriter,
    private readonly schema: ProtobufSchema,
    private type: protobuf.Type,
  ) {}

  /** Wraps the output of `write` in a message in the field `name`. */
  message(name: string, write: () => void): void {
    const owner = this.type;
    const field = owner.fields[name];
    this.type = field.resolvedType as protobuf.Type;
    this.wire.begin(field.id);
    write();
    this.wire.end();
    this.type = owner;
  }

  put(fields: PlainMessage): void {
    for (const [name, value] of Object.entries(fields)) {
      if (Array.isArray(value)) for (const item of value) this.putOne(name, item);
      else if (value !== undefined) this.putOne(name, value);
    }
  }

  float(name: string, value: number): void {
    this.wire.tag(this.type.fields[name].id, WireType.fixed32);
    this.wire.out.float(value);
  }

  /** Bytes or packed numbers, which stay in the text if the field is a bulk one. */
  content(name: string, first: Step): void {
    const field = this.type.fields[name];
    this.wire.field(field.id, first, this.schema.isBulk(field));
  }

  finish(): OutlinedSource {
    return this.wire.finish();
  }

  private putOne(name: string, value: Plain): void {
    if (typeof value === 'object') {
      this.message(name, () => this.put(value));
    } else if (typeof value === 'string') {
      this.content(name, (out) => void out.append(Buffer.from(value)));
    } else {
      this.wire.tag(this.type.fields[name].id, WireType.varint);
      this.wire.out.varint(value);
    }
  }
}
