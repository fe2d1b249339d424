// Changes chosen fields of a stored message. All else is copied byte for byte, unknown fields too.
import type { RawField, RawMessage } from '../../io/protobuf/raw-message';
import type { Chunk } from './chunks';
import { delimited, encode } from './encode';

/**
 * Gives the fields, with their tags, that take a field's place, or undefined to keep it. `index`
 * counts the occurrences of that field in its message.
 */
export type Rule = (field: RawField, index: number) => readonly Chunk[] | undefined;

export type FieldRules = Readonly<Partial<Record<string, Rule>>>;

/** One rule for all the fields of a message, or a rule for each of some, by name. */
export type Rules = Rule | FieldRules;

/** A message's content after the rules, and then the fields of the draft `added`. */
export function rewrite(message: RawMessage, rules: Rules, added?: object): Chunk[] {
  return changed(message, rules, added) ?? message.ranges.map((range) => message.copy(range));
}

/** The rule that rewrites the message in a field, and keeps the field if nothing in it changes. */
export function inside(rules: Rules, added?: object): Rule {
  return ({ message, wire }) => {
    const content = message && changed(message, rules, added);
    return content && delimited(wire.number, content);
  };
}

export const drop: Rule = () => [];

/** The rule that replaces a string, where `replace` gives another. */
export function replaceText(replace: (text: string, index: number) => string | undefined): Rule {
  return ({ text, wire }, index) => {
    const replacement = replace(text, index) ?? text;
    return replacement === text ? undefined : delimited(wire.number, [Buffer.from(replacement)]);
  };
}

/** A rule that is spared the fields in which none of some texts can occur. */
export function mentioning(texts: readonly string[], rule: Rule): Rule {
  return (field, index) =>
    texts.some((text) => field.mayContain(text)) ? rule(field, index) : undefined;
}

/** The fields of a draft, encoded for the message that `field` is in, to go before or after it. */
export function siblings({ owner }: RawField, draft: object): Chunk[] {
  return encode(owner.schema, owner.type, draft);
}

/** A field after a rule, with its tag. */
export function applied(rule: Rule, field: RawField, index = 0): readonly Chunk[] {
  return rule(field, index) ?? [field.whole];
}

/** Undefined if nothing changes. The fields between two changes become a single chunk. */
function changed(message: RawMessage, rules: Rules, added?: object): Chunk[] | undefined {
  const chunks: Chunk[] = [];
  const counts = new Map<number, number>();
  const mergers = new Map<number, boolean>();
  let isChanged = false;

  /** The first occurrence of a singular message stands for all, since readers merge them. */
  function replacementOf(field: RawField): readonly Chunk[] | undefined {
    const rule = typeof rules === 'function' ? rules : rules[field.name];
    if (!rule) return undefined;
    const { number } = field.wire;
    const index = counts.get(number) ?? 0;
    counts.set(number, index + 1);
    if (!field.isSingularMessage) return rule(field, index);
    if (index > 0) return mergers.get(number) ? [] : undefined;
    const replacement = rule(field, index);
    mergers.set(number, replacement !== undefined);
    return replacement;
  }

  for (const range of message.ranges) {
    let { start } = range;
    for (const field of message.fieldsIn(range)) {
      const replacement = replacementOf(field);
      if (!replacement) continue;
      isChanged = true;
      if (start < field.wire.start) chunks.push(message.copy({ start, end: field.wire.start }));
      for (const chunk of replacement) chunks.push(chunk);
      start = field.wire.end;
    }
    const isLast = range === message.ranges.at(-1);
    if (isLast && !isChanged && !added) return undefined;
    if (start < range.end) chunks.push(message.copy({ start, end: range.end }));
  }
  const further = added ? encode(message.schema, message.type, added) : [];
  return isChanged || further.length > 0 ? [...chunks, ...further] : undefined;
}
