// Recent toolkits shorten an offline model: an attribute's name, and its text, become numbers in
// tables among the model's own attributes.
import { attrOf, textOf, type AttrDef, type AttrEntry, type Attributed } from './messages';
import type { GraphDef, ModelDef } from './messages';

const TABLES = ['attr_name_enum', 'attr_value_enum', 'attrs_use_string_value'];

/** A numbered name is a NUL and then digits, the lowest first, each 1 more than its value. */
const MARK = '\0';
const BASE = 127;

/** Puts the names and texts back, in place. */
export function decompress(model: ModelDef): void {
  const [names, texts, holdsText] = TABLES.map((name) => attrOf(model, name)?.list);
  if (!names?.s?.length) return;
  const keys = names.s.map(textOf);

  // Operators share equal entries, so one may have been restored already.
  function restore(entry: AttrEntry): void {
    if (!entry.key?.startsWith(MARK)) return;
    const digits = Array.from(entry.key.slice(MARK.length), (digit) => digit.charCodeAt(0) - 1);
    const index = digits.reduceRight((number, digit) => number * BASE + digit, 0);
    entry.key = keys[index] ?? `attribute ${index}`;
    if (entry.value && holdsText?.b?.[index]) entry.value = withTexts(entry.value, texts?.s ?? []);
  }

  for (const owner of [model, ...(model.graph ?? []).flatMap(attributedIn)]) {
    owner.attr?.forEach(restore);
  }
  model.attr = model.attr?.filter(({ key }) => !TABLES.includes(key ?? ''));
}

function attributedIn(graph: GraphDef): Attributed[] {
  const operators = graph.op ?? [];
  const descriptors = operators.flatMap((op) => [
    ...(op.inputDesc ?? []),
    ...(op.outputDesc ?? []),
  ]);
  return [graph, ...operators, ...descriptors];
}

/** A number that the table has no text for stays as it is. */
function withTexts(attr: AttrDef, texts: readonly Uint8Array[]): AttrDef {
  const found = (attr.i ? [attr.i] : attr.list?.i)?.map((index) => texts.at(index.toNumber()));
  if (!found?.every((text) => text !== undefined)) return attr;
  return attr.i ? { s: found[0] } : { list: { s: found } };
}
