import type { ByteSource } from '../byte-source';

/** A bulk field that was left in the file. */
export interface SkippedField<T> {
  /** Its content, if that is one stretch of bytes or packed numbers. */
  readonly payload: ByteSource | undefined;
  /** Reads it after all, into a message of the type that held it. */
  decode(): T;
}

export type Lists<Field extends string, Item> = { [Name in Field]?: Item[] | null };

/** What decoding found beyond the messages themselves. */
export interface DecodingNotes {
  skipped<T extends object>(message: T, field: keyof T & string): SkippedField<T> | undefined;
  /** The messages of a repeated field. Those that were left in the file are decoded one at a time. */
  each<Field extends string, Item>(message: Lists<Field, Item>, field: Field): Iterable<Item>;
  /** Why a tolerant message is incomplete. */
  damage(message: object): string | undefined;
}

/** For messages that were not decoded from protobuf. */
export const NO_NOTES: DecodingNotes = {
  skipped: () => undefined,
  each: (message, field) => message[field] ?? [],
  damage: () => undefined,
};
