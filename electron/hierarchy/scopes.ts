import type { ByteStringId, ByteTable } from '../io/byte-table';
import { NONE } from '../model/model';
import { Scope } from './scope';
import { NO_SOURCE, type TopologicalOrder } from './topological-order';

const MAX_DEPTH = 16;
/** Work that several modules share is a few operations. More than this belongs where it is. */
const MAX_SHARED_WORK = 32;
/** A top module with this share of the operations only wraps the model, unless it has a rival. */
const WRAPPER = { share: 0.7, rival: 0.2 };

/** A way in which a file tells of modules. */
interface ScopeSource {
  /** A step's modules, joined by `/`, or undefined if this source does not tell. */
  read(step: number): string | undefined;
  /** Tools that add operations name them after a neighbour, which makes small false modules. */
  readonly minModuleSize: number;
  /** The spelling is so common that only numbered siblings, `layers_0` and `layers_1`, prove it. */
  readonly needsNamesakes?: boolean;
}

/** No module's name is longer, and the patterns below need not be quick on more. */
const MAX_NAME_LENGTH = 1000;
const [SLASH, DOT, UNDERSCORE] = Buffer.from('/._');

/** The sources of scopes, best first: the file's own, operations' names, results' names. */
function sourcesFor({ context, leaves }: TopologicalOrder): ScopeSource[] {
  const { scope, names, operationName, valueName, outputs } = context.model.columns;
  const stated: ScopeSource = {
    read: (step) => scope.get(leaves[step])?.join('/').slice(0, MAX_NAME_LENGTH),
    minModuleSize: 2,
  };
  return [
    ...(scope.isEmpty ? [] : [stated]),
    ...spellingsOf(names, (step) => operationName[leaves[step]]),
    ...spellingsOf(names, (step) => valueName[outputs.firstOf(leaves[step])] ?? NONE),
  ];
}

function spellingsOf(names: ByteTable, nameAt: (step: number) => ByteStringId): ScopeSource[] {
  const textWith = (mark: number, step: number): string => {
    const name = nameAt(step);
    return name === NONE || names.lastIndexOf(name, mark) < 0
      ? ''
      : names.textOf(name).slice(0, MAX_NAME_LENGTH);
  };
  // Most names start as the one before does, and so need not be decoded.
  let latest = { name: NONE, length: -1, text: '' };
  function beforeLastSlash(step: number): string | undefined {
    const name = nameAt(step);
    const length = name === NONE ? -1 : Math.min(names.lastIndexOf(name, SLASH), MAX_NAME_LENGTH);
    if (length < 0) return undefined;
    if (length !== latest.length || !names.startAlike(name, latest.name, length)) {
      latest = { name, length, text: names.textOf(name, length) };
    }
    return latest.text;
  }
  return [
    { read: beforeLastSlash, minModuleSize: 3 },
    {
      // `layers.3.attn.q`: an index stays with the name before it.
      read: (step) => /^(.+)\.\D[^.]*$/.exec(textWith(DOT, step))?.[1].replace(/\.(?=\D)/g, '/'),
      minModuleSize: 4,
    },
    {
      // `layers_3_attn_q`
      read: (step) =>
        /^(\D+\d+)_(?:([a-z]+)_)?./i.exec(textWith(UNDERSCORE, step))?.slice(1).join('/'),
      minModuleSize: 8,
      needsNamesakes: true,
    },
  ];
}

/** Each step's scope, or undefined if the graph's names tell of no modules. */
export function findScopes(order: TopologicalOrder): Scope[] | undefined {
  for (const source of sourcesFor(order)) {
    const root = new Scope('');
    const stated = readScopes(order, source, root);
    if (!stated || !isTelling(stated, source)) continue;
    const scopes = adopt(order, stated, root);
    evictSharedWork(order, scopes);
    dissolveWrappers(scopes);
    return scopes;
  }
  return undefined;
}

/** Reads each step's scope; undefined as soon as half of the steps are seen to have none. */
function readScopes(
  { size }: TopologicalOrder,
  source: ScopeSource,
  root: Scope,
): (Scope | undefined)[] | undefined {
  const scopes: (Scope | undefined)[] = [];
  let unscoped = 0;
  for (let step = 0, previous; step < size; step++) {
    const text = source.read(step);
    if (text === undefined && 2 * ++unscoped > size) return undefined;
    scopes.push(
      text === undefined ? undefined : text === previous ? scopes[step - 1] : scopeAt(root, text),
    );
    previous = text;
  }
  return scopes;
}

function scopeAt(root: Scope, text: string): Scope {
  let scope = root;
  for (let start = 0, end; start < text.length && scope.path.length < MAX_DEPTH; start = end + 1) {
    end = text.indexOf('/', start);
    if (end < 0) end = text.length;
    if (end > start) scope = scope.child(text, start, end);
  }
  return scope;
}

/** Half of the operations must lie in modules of some size. */
function isTelling(scopes: readonly (Scope | undefined)[], source: ScopeSource): boolean {
  const modules = [...topSizes(scopes)].filter(([, size]) => size >= source.minModuleSize);
  const stems = new Set(modules.map(([{ stem }]) => stem));
  if (source.needsNamesakes && stems.size === modules.length) return false;
  return (
    modules.length > 0 && 2 * modules.reduce((sum, [, size]) => sum + size, 0) >= scopes.length
  );
}

function topSizes(scopes: readonly (Scope | undefined)[]): Map<Scope, number> {
  const sizes = new Map<Scope, number>();
  for (let start = 0, end = 0; start < scopes.length; start = end) {
    const top = scopes[start]?.path[0];
    while (end < scopes.length && scopes[end]?.path[0] === top) end++;
    if (top) sizes.set(top, (sizes.get(top) ?? 0) + end - start);
  }
  return sizes;
}

/**
 * A step without a scope joins the one that its nearest scoped sources and users all lie in. Control
 * edges count only for a step that has no others, which may well have them on one side only.
 */
function adopt(order: TopologicalOrder, stated: (Scope | undefined)[], root: Scope): Scope[] {
  if (!stated.includes(undefined)) return stated as Scope[];
  const common = (scopes: Scope[]): Scope =>
    scopes.reduce((all, scope) => all.commonWith(scope), scopes[0] ?? root);
  const onlyOrders = (step: number): boolean =>
    order.argumentsOf(step).length === 0 && order.operationAt(step).outputs.length === 0;
  const above = [...stated] as Scope[];
  const below = [...stated] as Scope[];
  for (let step = 0; step < order.size; step++) {
    if (above[step]) continue;
    const all = onlyOrders(step) ? order.sources.of(step) : order.argumentsOf(step);
    const sources = all.filter((source) => source !== NO_SOURCE);
    above[step] = common(sources.map((source) => (source < 0 ? root : above[source])));
  }
  for (let step = order.size - 1; step >= 0; step--) {
    if (below[step]) continue;
    const isAwaited = order.operationAt(step).controlUsers.length > 0 && !onlyOrders(step);
    const users = order.users
      .of(step)
      .filter((user) => !isAwaited || order.argumentsOf(user).includes(step));
    below[step] = common(users.map((user) => below[user]));
  }
  return above.map((scope, step) => {
    if (onlyOrders(step) && order.users.of(step).length === 0) return scope;
    if (onlyOrders(step) && order.sources.of(step).length === 0) return below[step];
    return scope.commonWith(below[step]);
  });
}

/**
 * An exporter files work that all layers share, such as preparing a mask, under the first layer
 * that needs it. Moving it out makes that layer like the others.
 */
function evictSharedWork(order: TopologicalOrder, scopes: Scope[]): void {
  for (let step = 0; step < order.size; step++) {
    if (order.users.lengthOf(step) < 2) continue;
    const users = order.users.of(step);
    const parent = users.reduce((all, user) => all.commonWith(scopes[user]), scopes[step]);
    const moduleOf = (each: number): Scope | undefined => scopes[each].path[parent.path.length];
    const module = moduleOf(step);
    if (!module || !users.some((user) => moduleOf(user) === module)) continue;
    const served = new Set(users.flatMap((user) => moduleOf(user) ?? []));
    served.delete(module);
    if (served.size < 2 && ![...served].some((other) => other.isTwinOf(module))) continue;

    const work = workBehind(order, step, (each) => moduleOf(each) === module);
    if (!work) continue;
    const feeders = [...work].flatMap((each) => order.sources.of(each).filter((s) => s >= 0));
    const [feeder, ...others] = new Set(feeders.filter((each) => !work.has(each)));
    const isSequel =
      feeder !== undefined && others.length === 0 && order.users.of(feeder).length === 1;
    for (const each of work) scopes[each] = isSequel ? scopes[feeder] : parent;
  }
}

/** A step and all that leads to it inside its module, unless some of that serves other ends too. */
function workBehind(
  order: TopologicalOrder,
  last: number,
  isInside: (step: number) => boolean,
): Set<number> | undefined {
  const work = new Set([last]);
  for (const step of work) {
    for (const source of order.sources.of(step))
      if (source >= 0 && isInside(source)) work.add(source);
    if (work.size > MAX_SHARED_WORK) return undefined;
  }
  const servesOnlyIt = (step: number): boolean =>
    step === last || order.users.of(step).every((user) => work.has(user));
  return [...work].every(servesOnlyIt) ? work : undefined;
}

function dissolveWrappers(scopes: readonly Scope[]): void {
  for (;;) {
    const [largest, second] = [...topSizes(scopes)].sort(([, a], [, b]) => b - a);
    if (!largest || largest[1] < WRAPPER.share * scopes.length) return;
    if (second && second[1] >= WRAPPER.rival * scopes.length) return;
    for (const scope of scopes) {
      if (scope.path[0] === largest[0]) scope.path = scope.path.slice(1);
    }
  }
}
