// An operation's differences as texts, before and after.
import { formatAttribute, type Attribute } from '../../model/attribute';
import { NONE, type Value } from '../../model/model';
import { formatType } from '../../model/value-type';
import { nameOfArgument } from './arguments';
import { both, type SideIndex } from './both';
import type { Differences } from './edits';
import type { Pairing } from './pairing';
import { ABSENT, type Contrast } from './properties';

export const SET_APART_TITLE = 'Without effect';

export function inOneLine({ name, texts }: Contrast): string {
  return `${name}: ${texts.join(' → ')}`;
}

function attributeText(attribute: Attribute | undefined, maxItems: number): string {
  return attribute ? formatAttribute(attribute, maxItems) : ABSENT;
}

/** What kind of source a value has, which reads the same in every layer. */
export function kindOfSource(pairing: Pairing, side: SideIndex, value: Value | undefined): string {
  if (!value) return ABSENT;
  if (value.tensor) return formatType(value.type, 'short');
  const { operations } = pairing.model(side);
  return value.producer === NONE ? value.name : operations[value.producer].operator.name;
}

/** A value's source with its name: the operation's, or the value's own if that says more. */
export function sourceText(pairing: Pairing, side: SideIndex, value: Value | undefined): string {
  const kind = kindOfSource(pairing, side, value);
  const producer = value?.tensor
    ? undefined
    : pairing.model(side).operations[value?.producer ?? NONE];
  const name = (producer?.outputs.length === 1 && producer.name) || value?.name;
  return name && name !== kind ? `${kind} “${name}”` : kind;
}

export function contrastsOf(
  pairing: Pairing,
  edit: Differences,
  maxItems: number,
  describeSource = sourceText,
): Contrast[] {
  return [
    ...edit.attributes.map(({ name, versions }) => ({
      name,
      texts: both((side) => attributeText(versions[side], maxItems)),
    })),
    ...edit.facts,
    ...edit.rewired.map((argument) => ({
      name: `${nameOfArgument(edit.operations, argument)} from`,
      texts: both((side) => describeSource(pairing, side, argument.values[side])),
    })),
    ...edit.types.map(({ name, types }) => ({
      name,
      texts: both((side) => formatType(types[side], 'short')),
    })),
  ];
}
