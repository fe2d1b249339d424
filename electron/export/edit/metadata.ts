// Both formats keep free-form metadata as a list of entries, each a key and a value.
import type { EditsReport, MetadataEdit } from '../../contract/edits-api';
import { InputError } from '../../io/input-error';
import type { RawMessage } from '../../io/protobuf/raw-message';
import { drop, inside, type Rules } from '../protobuf/rewrite';
import { unknownName } from './editor';

export function entriesIn(message: RawMessage | undefined, list: string): EditsReport['metadata'] {
  const entries = message?.messages(list) ?? [];
  return entries.map((entry) => ({ key: entry.text('key'), value: entry.text('value') }));
}

export function checkMetadata(known: EditsReport['metadata'], { key, value }: MetadataEdit): void {
  const keys = known.map((entry) => entry.key);
  if (key === '') throw new InputError('a key cannot be empty');
  if (value === '' && !keys.includes(key)) throw unknownName('metadata', key, keys);
}

/** The rules and the added fields that set a key in a message's list. A known key keeps its place. */
export function settingEntry(
  message: RawMessage | undefined,
  list: string,
  { key, value }: MetadataEdit,
): [rules: Rules, added?: object] {
  const place = entriesIn(message, list).findIndex((entry) => entry.key === key);
  if (place < 0) return [{}, { [list]: [{ key, value }] }];
  const rules: Rules = (field, index) => {
    if (field.name !== list || field.message?.text('key') !== key) return undefined;
    return value && index === place ? inside({ value: drop }, { value })(field, index) : [];
  };
  return [rules];
}
