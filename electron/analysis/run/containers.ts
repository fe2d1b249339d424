// A sequence or optional input is fed as a plain tensor, with a sequence's elements along axis 0.
import type { ValueType } from '../../model/value-type';

export interface Content {
  readonly isOptional: boolean;
  readonly isSequence: boolean;
  /** The type itself, if it is neither. */
  readonly element: ValueType | undefined;
}

export function contentOf(type: ValueType | undefined): Content {
  const isOptional = type?.kind === 'optional';
  const present = isOptional ? type.element : type;
  const isSequence = present?.kind === 'sequence';
  return { isOptional, isSequence, element: isSequence ? present.element : present };
}
