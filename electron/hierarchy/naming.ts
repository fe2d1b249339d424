import { ascending } from 'd3';
import type { OperatorKind } from '../contract/operator-kind';
import { countBy } from '../model/group-by';
import { cached } from '../model/memoize';
import { NONE, type ValueId, type Operation } from '../model/model';
import type { StandardBlocks } from './blocks/standard-blocks';
import { indexHolding, isGroup, isModule, lineageOf, sizeOf } from './group';
import type { Group, Item, StepRange } from './group';
import type { TopologicalOrder } from './topological-order';
import { weightsInBoxes } from './weights';

/** Names one graph's groups: by their modules, else their weights, else their blocks or operators. */
export class Naming {
  constructor(
    private readonly order: TopologicalOrder,
    private readonly blocks: StandardBlocks,
  ) {}

  readonly of = cached((item: Item): string => {
    const stack = item.parent;
    const isMember = stack?.kind === 'stack' && isGroup(item);
    const inStack = isMember && this.ofMembers(stack)[indexHolding(stack.parts, item.start)];
    return inStack || this.stated(item) || this.nameByWiring(item);
  });

  /** The labels of a stack's members: their names if these tell them apart, else `3 of 12`. */
  readonly ofMembers = cached(({ parts }: Group): readonly string[] => {
    const own = new Set<string>();
    const isTelling = (member: Item): boolean => {
      const name = this.given(member);
      return name !== '' && !name.includes(NAME_DASH) && own.size < own.add(name).size;
    };
    return parts.every(isTelling) ? [...own] : parts.map((_, i) => `${i + 1} of ${parts.length}`);
  });

  /** The name that the file gives or suggests, unless a group around it has said as much. */
  stated(item: Item): string {
    const name = this.given(item);
    const isSaidBy = (outer: Item): boolean => {
      // The file may well have a module in one of the same name.
      if (item.name && outer.name) return false;
      const said = this.given(outer);
      return said === name || (!item.name && said.startsWith(`${name}.`));
    };
    const around = lineageOf(item).slice(0, -1);
    if (around.some(isSaidBy)) return '';
    return item.name || item.kind !== 'block' ? name : this.afterOuterNames(item, name);
  }

  /** The module that a leaf's weights are named after, as far as the groups around it do not tell. */
  byWeights(leaf: Item): string {
    return this.afterOuterNames(leaf, nameByWeights(this.weightNamesIn(leaf)));
  }

  /** A weight's name spells out the modules around its own. */
  private afterOuterNames(item: Item, name: string): string {
    const ends = lineageOf(item)
      .slice(0, -1)
      .map((outer) => this.given(outer))
      .filter(Boolean)
      .map((said) => endOf(said, name));
    return name.slice(Math.max(0, ...ends));
  }

  /** The names of a stack's first and last members, as a range. */
  ofRange({ parts }: Group): string {
    const [first, last] = [parts[0], parts[parts.length - 1]].map((each) => this.given(each));
    const range = first && last ? nameOfRange(first, last) : '';
    // A range of two ranges of modules would be four names, which say less than operators.
    return range.split(NAME_DASH).length > 2 ? '' : range;
  }

  private given(item: Item): string {
    return !isGroup(item) || item.name ? item.name : this.suggestedName(item);
  }

  private readonly suggestedName = cached((item: Group): string => {
    const { kind, parts } = item;
    if (kind === 'stack') return this.ofRange(item);
    if (kind === 'block') return nameByWeights(this.weightNamesIn(item));
    const modules = parts.filter((part) => isModule(part) || part.kind === 'stack');
    const named = modules.map((part) => this.given(part)).filter(Boolean);
    const isMostlyNamed = 4 * modules.reduce((sum, part) => sum + sizeOf(part), 0) >= sizeOf(item);
    const areModules = parts.some(isModule);
    if (areModules && isMostlyNamed) return nameOfRange(named[0], named[named.length - 1]);
    return nameByWeights(this.weightNamesIn(item));
  });

  /** A name that like groups in like members share, and that survives most changes to the file. */
  stable(item: Item): string {
    return withoutNumbers(this.of(item));
  }

  /** The names of the weights in a range, with those that are generated rather than stored. */
  private weightNamesIn(range: StepRange): string[] {
    const { model, visibility } = this.order.context;
    const isGenerated = (id: ValueId): boolean =>
      id !== NONE && visibility.isInline(id) && visibility.weightBehind(id) === NONE;
    const generated = this.order
      .operationsIn(range)
      .filter(({ operator }) => operator.kind === 'layer')
      .flatMap(({ inputs }) => inputs.filter(isGenerated).map((id) => model.values[id]));
    // Exporters merge equal weights, which then bear the name of just one of their modules.
    const own = [...weightsInBoxes(this.order, range)].filter(({ users }) => users.length <= 1);
    return [...own, ...generated].map(({ name }) => name);
  }

  private nameByWiring(item: Item): string {
    const nameOf = (each: Item): string =>
      (each.kind === 'block' && this.blocks.of(each)?.title) ||
      nameByOperators(this.order.operationsIn(each));
    if (item.kind !== 'stack') return nameOf(item);
    // Only calls, whose functions have names of their own, make these two differ.
    return nameOfRange(nameOf(item.parts[0]), nameOf(item.parts[item.parts.length - 1]));
  }
}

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
const OPERATORS = { max: 3, characters: 27 };
const MIN_WEIGHT_SHARE = 0.7;

/** The most telling kind of operator among some steps. Weights alone count as layers. */
export function mainKindOf(
  { context: { model }, leaves }: TopologicalOrder,
  { start, end }: StepRange,
): OperatorKind {
  if (model.isWeightsOnly) return 'layer';
  const kinds = new Set<OperatorKind>();
  for (let step = start; step < end; step++) kinds.add(model.columns.operatorOf(leaves[step]).kind);
  return TELLING_KINDS.find((kind) => kinds.has(kind)) ?? 'other';
}

/** An operation or a block, as a part of something that needs a name. */
export interface Part {
  readonly title: string;
  readonly kind: OperatorKind;
}

/** The most telling parts, in the order in which they occur: `Conv · Relu · MaxPool`. */
export function nameByParts(parts: readonly Part[]): string {
  const counts = countBy(parts, ({ title }) => title);
  const ranks = new Map(parts.map(({ title, kind }) => [title, TELLING_KINDS.indexOf(kind)]));
  const byImportance = (a: string, b: string): number =>
    (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0) || (counts.get(b) ?? 0) - (counts.get(a) ?? 0);
  const chosen = new Set<string>();
  let length = 0;
  for (const title of [...counts.keys()].sort(byImportance)) {
    length += title.length;
    if (chosen.size === OPERATORS.max || (chosen.size > 0 && length > OPERATORS.characters)) break;
    chosen.add(title);
  }
  return [...counts.keys()].filter((title) => chosen.has(title)).join(' · ');
}

export function nameByOperators(operations: readonly Operation[]): string {
  return nameByParts(operations.map(({ operator: { name, kind } }) => ({ title: name, kind })));
}

/** Converters that allow no dots write `layers_0_q_proj_weight_to_fp16`. */
const UNDERSCORED =
  /^(?:(?:var|op)_(?=\d)|model_)?(\w+?_)(?:weight|bias|gamma|beta)(?:_[a-z\d_]*)?$/;

/** `h.3.attn` for `h.3.attn.qkv.weight` and `h.3.attn.out.bias`, or nothing if they share no module. */
export function nameByWeights(names: readonly string[]): string {
  // Exporters number the weights that they rewrite, as in `onnx::MatMul_1830`.
  const telling = names.filter(
    (name) => (/[./]/.test(name) && !name.includes('::')) || UNDERSCORED.test(name),
  );
  const prefixes = telling.flatMap((name) => {
    const module = UNDERSCORED.exec(name)?.[1];
    const marks = module ? module.matchAll(/(?<=.)_/g) : name.matchAll(/(?<=.)[./]/g);
    return Array.from(marks, ({ index }) => (module ?? name).slice(0, index));
  });
  let best = '';
  for (const [prefix, count] of countBy(prefixes, String)) {
    const isShared =
      count > MIN_WEIGHT_SHARE * telling.length && count >= Math.min(2, names.length);
    if (isShared && prefix.length > best.length) best = prefix;
  }
  // TensorFlow names a frozen weight after the operation that read it.
  return best.replace(/(\/[a-z]+)?\/Read[A-Za-z]+$/, '');
}

/** Where a name goes on after a module that it spells out; 0 if it does not. */
function endOf(module: string, name: string): number {
  const spelled = (text: string): string => `_${text.replace(/[./]/g, '_')}_`;
  const start = spelled(name).indexOf(spelled(module));
  return start < 0 ? 0 : start + module.length + 1;
}

/** A number such as `5` or `5b`, perhaps the second of a range, and what follows. */
const NUMBERED = /^(\d+[a-z]\b|\d+)(?:–(\d+[a-z]\b|\d+))?(.*)$/s;

const NAME_DASH = ' – ';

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
  ends.sort((a, b) => parseInt(a) - parseInt(b) || ascending(a, b));
  return `${stem}${ends[0]}–${ends.at(-1)}${from[3] === to[3] ? to[3] : ''}`;
}

export function withoutNumbers(name: string, replacement = ''): string {
  return name.replace(/\d+/g, replacement);
}
