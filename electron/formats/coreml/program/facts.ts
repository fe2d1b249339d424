// What the inspector says about programs, functions and blocks.
import type { DecodingNotes } from '../../../io/protobuf/decode';
import {
  operationsOf,
  type AttributeProto,
  type OperationProto,
  type ProgramProto,
} from '../messages';
import { dictionaryEntries, inlineItems, plainText } from './values';

/** A dictionary, such as `buildInfo`, gives a fact for each entry. */
export function attributeFacts(
  attributes: AttributeProto[] | null | undefined,
): [string, string][] {
  return (attributes ?? []).flatMap(({ key, value }): [string, string][] =>
    value?.immediateValue?.dictionary
      ? dictionaryEntries(value)
      : [[key ?? '', plainText(value ?? {})]],
  );
}

/** A classifier lists its labels as an argument of its `classify` operation. */
export function classLabelsOf({ functions }: ProgramProto, notes: DecodingNotes): string[] {
  const operations = (functions ?? [])
    .flatMap(({ value }) => value?.blockSpecializations ?? [])
    .flatMap(({ value }) => [...operationsOf(value ?? {}, notes)]);
  const classify = operations.find(({ type }) => type === 'classify');
  const binding = classify?.inputs?.find(({ key }) => key === 'classes')?.value?.arguments?.[0];
  if (!binding) return [];

  const isSource = ({ outputs }: OperationProto): boolean => outputs?.[0]?.name === binding.name;
  const labels =
    binding.value ?? operations.find(isSource)?.attributes?.find(({ key }) => key === 'val')?.value;
  return inlineItems(labels ?? {}).map(String);
}
