import type { AttributeValue } from './attribute';
import type { Tensor } from './tensor/tensor';

/** A fact that the inspector shows. */
export interface Property {
  readonly name: string;
  readonly value: string;
  /** Where `value` only counts the items: the list's place in the model's `lists`, and its start. */
  readonly list?: { readonly id: number; readonly start: string };
  /** It bears on what the model computes or how it is called, so a comparison counts it. */
  readonly isBinding?: boolean;
  /** All the data that `value` only describes. Throws an `InputError` if it cannot be read. */
  readonly readData?: () => Tensor;
}

/** A list too long to keep or to show whole, such as a vocabulary. */
export interface LongList {
  readonly length: number;
  /** Throws an `InputError` if the file can no longer be read. */
  read(): readonly AttributeValue[];
}

export interface PropertyGroup {
  readonly title: string;
  readonly properties: readonly Property[];
}
