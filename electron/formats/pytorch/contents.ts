// Walks a pickled object, and names what it holds by the way that leads there.
import { sum } from 'd3';
import { checkLimit } from '../../io/limits';
import { Call, Dictionary, Persistent, Sequence } from '../../io/pickle/values';
import { attributesOf, entriesOf, itemsOf, nameOf, valueAt } from '../../io/pickle/values';
import type { Entry, Pickled } from '../../io/pickle/values';
import { addTo } from '../../model/group-by';
import { cached } from '../../model/memoize';
import { isTensor, wrappedParts } from './tensors';

export interface Named {
  readonly name: string;
  readonly value: Pickled;
}

export interface NamedTensor extends Named {
  /** The first step of its name. */
  readonly section: string;
  readonly isOptimizerState: boolean;
}

export interface PickledModule {
  readonly path: string;
  /** With its package. */
  readonly className: string;
  /** Its public attributes that are neither tensors nor modules. */
  readonly settings: Named[];
}

/** What is neither a tensor nor in a module. `section` is the first step of its name, if it has more. */
export interface OtherEntry extends Named {
  readonly section: string;
}

export interface Contents {
  readonly tensors: NamedTensor[];
  readonly modules: PickledModule[];
  readonly entries: OtherEntry[];
}

/** A module keeps its members in these, and they are no steps of a name. */
const MEMBERS = ['_parameters', '_buffers', '_modules'];
export const SCRIPT_CLASS = /^__torch__\.(?!torch\.classes\.)/;
/** Settings that lie deeper than this are printed whole, and not listed one by one. */
const MAX_LISTED_DEPTH = 6;

/** A tensor has a name for each way to it that repeats no object. */
export function contentsOf(root: Pickled): Contents {
  const contents: Contents = { tensors: [], modules: [], entries: [] };
  const membersOf = cached(listMembers);
  const holders = findHolders(root, membersOf);
  checkLimit('picklePaths', fewestPaths(root, holders, membersOf));
  const ancestors = new Set<Pickled>();
  const listed = new Set<Pickled>();
  let [paths, characters] = [0, 0];

  interface Place {
    readonly name: string;
    readonly section: string;
    readonly module?: PickledModule;
    readonly isOptimizerState: boolean;
  }

  function visit(given: Pickled, place: Place): void {
    const { name, section, module, isOptimizerState } = place;
    const value = unwrapped(given);
    checkLimit('picklePaths', ++paths);
    checkLimit('pickleText', (characters += name.length));
    if (ancestors.has(value)) return;
    if (isTensor(value) && wrappedParts(value) === undefined) {
      contents.tensors.push({ name: name || 'tensor', value, section, isOptimizerState });
    } else if (holders.has(value)) {
      enter(value, place);
    } else if (module) {
      const own = module.path ? name.slice(module.path.length + 1) : name;
      if (!/^_|^training$/.test(own)) module.settings.push({ name: own, value });
    } else if (hasNamedMembers(value) && !listed.has(value) && ancestors.size < MAX_LISTED_DEPTH) {
      listed.add(value);
      enter(value, place);
    } else {
      contents.entries.push({
        name: name || 'value',
        value,
        section: ancestors.size > 1 ? section : '',
      });
    }
  }

  function hasNamedMembers(value: Pickled): boolean {
    const isOfDictionaries =
      value instanceof Sequence && unwrapped(value.items[0] ?? null) instanceof Dictionary;
    if (!isOfDictionaries && !(value instanceof Dictionary || value instanceof Call)) return false;
    if (value instanceof Call && attributesOf(value).length + entriesOf(value).length === 0)
      return false;
    return membersOf(value).length > 0;
  }

  function enter(value: Pickled, place: Place): void {
    checkLimit('pickleDepth', ancestors.add(value).size);
    const members = membersOf(value);
    let { module } = place;
    if (isModule(value)) {
      module = { path: place.name, className: classNameOf(value), settings: [] };
      contents.modules.push(module);
    }
    const isOptimizerState =
      place.isOptimizerState || members.some(({ name }) => name === 'param_groups');
    for (const member of members) {
      const name = [place.name, member.name].filter(Boolean).join('.');
      visit(member.value, {
        name,
        section: place.section || member.name,
        module,
        isOptimizerState,
      });
    }
    ancestors.delete(value);
  }

  visit(root, { name: '', section: '', isOptimizerState: false });
  return contents;
}

/** The objects from which a tensor or a module can be reached. Nothing else is entered twice. */
function findHolders(root: Pickled, membersOf: (value: Pickled) => readonly Named[]): Set<Pickled> {
  const parents = new Map<Pickled, Pickled[]>([[unwrapped(root), []]]);
  const holders = new Set<Pickled>();
  let count = 0;
  // The map and the set grow while they are gone through.
  for (const value of parents.keys()) {
    if (isTensor(value) || isModule(value)) holders.add(value);
    const members = membersOf(value);
    checkLimit('pickleOpcodes', (count += members.length));
    for (const { value: member } of members) {
      if (typeof member === 'object' && member) addTo(parents, unwrapped(member), value);
    }
  }
  for (const holder of holders) for (const parent of parents.get(holder) ?? []) holders.add(parent);
  return holders;
}

/** A lower bound on the values that the walk visits, in linear time, so that a refusal is quick. */
function fewestPaths(
  root: Pickled,
  holders: ReadonlySet<Pickled>,
  membersOf: (value: Pickled) => readonly Named[],
): number {
  const counts = new Map<Pickled, number>();
  function countFrom(value: Pickled, depth: number): number {
    if (!holders.has(value)) return 1;
    const known = counts.get(value);
    if (known !== undefined) return known;
    checkLimit('pickleDepth', depth);
    // A way that leads back here ends here.
    counts.set(value, 1);
    const count =
      1 + sum(membersOf(value), (member) => countFrom(unwrapped(member.value), depth + 1));
    counts.set(value, count);
    return count;
  }
  return countFrom(unwrapped(root), 0);
}

function listMembers(value: Pickled): Named[] {
  if (isTensor(value)) return byKey(entriesOf(wrappedParts(value)));
  if (value instanceof Sequence) return byPosition(value.items);
  if (!(value instanceof Call)) return byKey(entriesOf(value));

  const isDictionary = value.name.startsWith('collections.');
  const attributes = attributesOf(value);
  // A state dict's one attribute has the versions of its modules.
  const named = attributes.flatMap((entry): readonly Entry[] => {
    if (MEMBERS.some((key) => key === entry[0])) return entriesOf(entry[1]);
    return entry[0] === '_metadata' && isDictionary ? [] : [entry];
  });
  const hasOtherState =
    attributes.length === 0 && value.state !== null && !(value.state instanceof Dictionary);
  const state = hasOtherState ? [{ name: '', value: value.state }] : [];
  const isBuiltFromArguments = !isDictionary && !value.entries && attributes.length === 0;
  return [
    ...byPosition(value.items ?? (isBuiltFromArguments ? value.args : [])),
    ...byKey(entriesOf(value)),
    ...byKey(named),
    ...state,
  ];
}

function byPosition(items: readonly Pickled[]): Named[] {
  return items.map((value, position) => ({ name: String(position), value }));
}

/** An optimizer that is pickled whole has tensors for keys. Those go by their position. */
function byKey(entries: readonly Entry[]): Named[] {
  return entries.map(([key, value], position) => ({
    name: String(typeof key === 'object' ? position : key),
    value,
  }));
}

/** TorchScript wraps lists and dictionaries in calls that only state their types. */
export function unwrapped(value: Pickled): Pickled {
  const isWrapper = value instanceof Call && value.name.startsWith('torch.jit._pickle.');
  return isWrapper ? (value.args[0] ?? null) : value;
}

function isModule(value: Pickled): value is Call {
  if (!(value instanceof Call)) return false;
  return SCRIPT_CLASS.test(value.name) || valueAt(attributesOf(value), '_modules') !== undefined;
}

/** A legacy file refers to a class together with its source, and old protocols go through a helper. */
function classNameOf({ callee, name, args }: Call): string {
  if (callee instanceof Persistent) return nameOf(itemsOf(callee.id)[1]);
  return name === 'copyreg._reconstructor' ? nameOf(args[0]) : name;
}
