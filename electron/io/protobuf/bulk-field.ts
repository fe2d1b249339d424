import type protobuf from 'protobufjs/light.js';
import { sliceSource, type ByteSource } from '../byte-source';
import { checkLimit } from '../limits';
import type { SkippedField } from './notes';
import type { ProtobufSchema } from './schema';
import { DamageError, WireType, type ByteRange, type WireField } from './wire';

/** The bytes from the first occurrence of a bulk field in its message to the last. */
export class BulkField {
  end: number;
  count = 0;

  /** `owner` is where that message is stored. */
  constructor(
    readonly declared: protobuf.Field,
    private readonly first: WireField,
    readonly depth: number,
    private readonly owner: readonly ByteRange[],
  ) {
    this.end = first.end;
  }

  in<T>(source: ByteSource, schema: ProtobufSchema): SkippedField<T> {
    const { declared, first, end } = this;
    const isOneRange = first.end === end && first.wireType === WireType.delimited;
    return {
      payload: isOneRange ? sliceSource(source, first.payload, end - first.payload) : undefined,
      decode: () => {
        checkLimit('fieldBytes', end - first.start);
        const parts = this.ranges().map(({ start, end }) => source.read(start, end - start));
        const bytes = parts.length === 1 ? parts[0] : Buffer.concat(parts);
        try {
          return schema.decode(declared.parent as protobuf.Type, bytes) as T;
        } catch {
          throw new DamageError(first.start, `${declared.name} cannot be decoded`);
        }
      },
    };
  }

  ranges(): ByteRange[] {
    return this.owner
      .map(({ start, end }) => ({
        start: Math.max(start, this.first.start),
        end: Math.min(end, this.end),
      }))
      .filter(({ start, end }) => start < end);
  }
}
