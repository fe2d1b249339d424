// Which of the file's own names are worth showing beside a box's title.
import type { Group, Item } from './group';
import { withoutNumbers, type Naming } from './naming';

/** The names of variables and of containers, and bare numbers. */
const SAYS_NOTHING =
  /^((input|output|out|x|y|var|op|node|tensor|model|module|net|sequential|functional)s?)?[\d._–: -]*$|^(block|layer|stage)s?$/i;

export const saysNothing = (name: string): boolean => SAYS_NOTHING.test(name);

/** Empty where the file's name for it says nothing. */
export function informativeName(item: Item, names: Naming): string {
  if (item.kind === 'stack') return nameOfStack(item, names);
  const name = names.stated(item) || (item.kind === 'block' ? firstModuleIn(item) : '');
  return saysNothing(name) ? '' : name;
}

/** `encoder.layers.0–5`, or the module's name alone where the range would be `0–2` or miscount. */
function nameOfStack(stack: Group, names: Naming): string {
  const range = names.ofRange(stack);
  const isTelling = spansItsMembers(range, stack) && !saysNothing(range);
  const module = saysNothing(stack.name) ? '' : stack.name;
  if (!isTelling) return module;
  if (!module || range.startsWith(module)) return range;
  // Members that have only numbers bear the name of their container already.
  const stem = range.replace(/\.[\d–]+$/, '');
  return module.endsWith(`.${stem}`) ? module + range.slice(stem.length) : `${module}.${range}`;
}

/** A convolution and its activation are modules of their own, of which the first names both. */
function firstModuleIn(block: Group): string {
  const isLayer = block.block?.kind === 'convolution' || block.block?.kind === 'linear';
  return isLayer ? (block.parts.find(({ name }) => name)?.name ?? '') : '';
}

/** `features.3–8` is no name for two members. */
function spansItsMembers(name: string, stack: Group): boolean {
  const range = /(\d+)–(\d+)/.exec(name);
  return !range || Number(range[2]) - Number(range[1]) + 1 === stack.parts.length;
}

/** Frameworks number their layers by type, as in `batch_norm_46`. */
const LAYER_TYPE =
  /^(depthwise_?)?(conv\d?d?(_transpose|_pad)?|batch_?norm[a-z\d]*|activation|dropout|dense|re_?lu)(_\d+)*$/i;

export function addsTo(title: string, name: string): boolean {
  return !repeatsTitle(name, title) && !LAYER_TYPE.test(name);
}

/** `mlp` adds nothing to "Gated MLP", and `conv_2` nothing to "Conv 3×3". */
export function repeatsTitle(name: string, title: string): boolean {
  const letters = (text: string): string =>
    withoutNumbers(text)
      .replace(/[^a-z]/gi, '')
      .toLowerCase();
  return !name.includes('–') && letters(title).includes(letters(name));
}
