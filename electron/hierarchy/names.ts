// Names for groups that the file does not name.
import type { OperatorKind } from '../contract/operator-kind';
import type { Operation } from '../model/model';
import type { Operator } from '../model/operator';
import type { Flow } from './flow';
import type { StepRange } from './group';

/** The kinds that say most about a block come first. */
const TELLING_KINDS: readonly OperatorKind[] = [
  'attention',
  'layer',
  'control',
  'pooling',
  'activation',
  'normalization',
  'other',
  'indexing',
  'arithmetic',
  'quantization',
  'reshaping',
  'constant',
];
const OPERATORS = { most: 3, characters: 27 };
const LEAST_WEIGHT_SHARE = 0.6;

/** The operators that say most about some operations, the most telling first. */
function mainOperators(operations: readonly Operation[]): Operator[] {
  const counts = new Map<Operator, number>();
  for (const { operator } of operations) counts.set(operator, (counts.get(operator) ?? 0) + 1);
  const rankOf = ({ kind }: Operator): number => TELLING_KINDS.indexOf(kind);
  return [...counts]
    .sort(([a, countA], [b, countB]) => rankOf(a) - rankOf(b) || countB - countA)
    .map(([operator]) => operator);
}

/** The most telling kind of operator among some steps. Weights alone count as layers. */
export function mainKindOf(
  { context: { model }, leaves }: Flow,
  { start, end }: StepRange,
): OperatorKind {
  if (model.isWeightsOnly) return 'layer';
  const kinds = new Set<OperatorKind>();
  for (let step = start; step < end; step++) kinds.add(model.columns.operatorOf(leaves[step]).kind);
  return TELLING_KINDS.find((kind) => kinds.has(kind)) ?? 'other';
}

/** The most telling operators, in the order in which they occur: `Conv · Relu · MaxPool`. */
export function nameByOperators(operations: readonly Operation[]): string {
  const chosen = new Set<string>();
  let length = 0;
  for (const name of new Set(mainOperators(operations).map((operator) => operator.name))) {
    length += name.length;
    if (chosen.size === OPERATORS.most || (chosen.size > 0 && length > OPERATORS.characters)) break;
    chosen.add(name);
  }
  const inOrder = new Set(operations.map(({ operator }) => operator.name));
  return [...inOrder].filter((name) => chosen.has(name)).join(' · ');
}

/** `h.3.attn` for `h.3.attn.qkv.weight` and `h.3.attn.out.bias`, or nothing if they share no module. */
export function nameByWeights(names: readonly string[]): string {
  // Exporters number the weights that they rewrite, as in `onnx::MatMul_1830`.
  const telling = names.filter((name) => /[./]/.test(name) && !name.includes('::'));
  const counts = new Map<string, number>();
  for (const name of telling) {
    for (const { index } of name.matchAll(/(?<=.)[./]/g)) {
      const prefix = name.slice(0, index);
      counts.set(prefix, (counts.get(prefix) ?? 0) + 1);
    }
  }
  let best = '';
  for (const [prefix, count] of counts) {
    const isShared = count > LEAST_WEIGHT_SHARE * telling.length && count >= 2;
    if (isShared && prefix.length > best.length) best = prefix;
  }
  return best;
}

/** A number such as `5` or `5b`, perhaps the second of a range, and what follows. */
const NUMBERED = /^(\d+[a-z]\b|\d+)(?:–(\d+[a-z]\b|\d+))?(.*)$/s;

export const NAME_DASH = ' – ';

/** `layers.0–47`, `Mixed_5b–5d`, or `stem – head` for names that do not part at a number. */
export function nameOfRange(first: string, last: string): string {
  if (first === last || last.startsWith(`${first}.`)) return first;
  if (first.startsWith(`${last}.`)) return last;
  let shared = 0;
  while (first[shared] === last[shared]) shared++;
  const stem = first.slice(0, shared).replace(/\d+$/, '');
  const [from, to] = [first, last].map((name) => NUMBERED.exec(name.slice(stem.length)));
  if (!from || !to || from[1] === to[1]) return `${first}${NAME_DASH}${last}`;
  // A backward pass meets the layers in reverse.
  const ends = [from[1], from[2], to[1], to[2]].filter(Boolean);
  ends.sort((a, b) => parseInt(a) - parseInt(b) || a.localeCompare(b));
  return `${stem}${ends[0]}–${ends.at(-1)}${from[3] === to[3] ? to[3] : ''}`;
}

export function withoutNumbers(name: string, replacement = ''): string {
  return name.replace(/\d+/g, replacement);
}
