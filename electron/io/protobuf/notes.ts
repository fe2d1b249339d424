import { bufferSource, type ByteSource } from '../byte-source';
import type { TakeBytes } from './wire';

/** A bulk field that was left in the file. */
export interface SkippedField<T> {
  /** The field's content, if that is one range of bytes or packed numbers. */
  readonly payload: ByteSource | undefined;
  /** Reads it after all, into a message of the type that held it. */
  decode(): T;
}

export type ItemOf<List> = List extends readonly (infer Item)[] ? Item : never;

/** The findings of decoding beyond the messages themselves. */
export interface DecodingNotes {
  skipped<T extends object>(message: T, field: keyof T & string): SkippedField<T> | undefined;
  /**
   * The messages of a repeated field. Those that were left in the file are decoded one at a time,
   * but for the small ones that `take` accepts as bytes, in their turn.
   */
  each<T extends object, Field extends keyof T & string>(
    message: T,
    field: Field,
    take?: TakeBytes,
  ): Iterable<ItemOf<T[Field]>>;
  /** Why a tolerant message is incomplete. */
  damage(message: object): string | undefined;
}

/** The notes of messages that were not decoded from protobuf. */
export const NO_NOTES: DecodingNotes = {
  skipped: () => undefined,
  each: (message, field) => (message[field] ?? []) as never[],
  damage: () => undefined,
};

/** The content of a field of bytes, whether it was decoded or left in the file. */
export function fieldBytes<Field extends string>(
  notes: Pick<DecodingNotes, 'skipped'>,
  message: Partial<Record<Field, Uint8Array | null>>,
  field: Field,
): ByteSource {
  const skipped = notes.skipped(message, field);
  return skipped?.payload ?? bufferSource((skipped?.decode() ?? message)[field] ?? Buffer.alloc(0));
}
