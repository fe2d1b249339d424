import type { Model, Operation } from '../../model/model';
import { NO_SOURCE, type Flow } from './flow';
import { Scope } from './scope';

const DEEPEST = 16;
/** Work that several modules share is a few operations. More than this belongs where it is. */
const MOST_SHARED_WORK = 32;
/** A top module with this share of the operations only wraps the model, unless it has a rival. */
const WRAPPER = { share: 0.7, rival: 0.2 };

interface ScopeSource<From> {
  /** The modules, joined by `/`, or undefined if this source does not tell. */
  read(from: From): string | undefined;
  /** Tools that add operations name them after a neighbour, which makes small false modules. */
  readonly leastModule: number;
  /** The spelling is so common that only numbered siblings, `layers_0` and `layers_1`, prove it. */
  readonly needsNamesakes?: boolean;
}

const SPELLINGS: readonly ScopeSource<string>[] = [
  {
    read: (name) => (name.includes('/') ? name.slice(0, name.lastIndexOf('/')) : undefined),
    leastModule: 3,
  },
  {
    // `layers.3.attn.q`: an index stays with the name before it.
    read: (name) => /^(.+)\.\D[^.]*$/.exec(name)?.[1].replace(/\.(?=\D)/g, '/'),
    leastModule: 4,
  },
  {
    // `layers_3_attn_q`
    read: (name) => /^(\D+\d+)_(?:([a-z]+)_)?./i.exec(name)?.slice(1).join('/'),
    leastModule: 8,
    needsNamesakes: true,
  },
];

/** No module's name is longer, and the patterns above need not be quick on more. */
const LONGEST_NAME = 1000;

/** What the file states comes first, then the names of operations, then those of their results. */
function sourcesFor({ values }: Model): ScopeSource<Operation>[] {
  const spelled = (nameOf: (operation: Operation) => string): ScopeSource<Operation>[] =>
    SPELLINGS.map((spelling) => ({
      ...spelling,
      read: (operation) => spelling.read(nameOf(operation).slice(0, LONGEST_NAME)),
    }));
  return [
    { read: ({ scope }) => scope?.join('/').slice(0, LONGEST_NAME), leastModule: 2 },
    ...spelled(({ name }) => name),
    ...spelled(({ outputs }) => values[outputs[0]]?.name ?? ''),
  ];
}

/** Each step's scope, or undefined if the graph's names tell of no modules. */
export function findScopes(model: Model, flow: Flow): Scope[] | undefined {
  for (const source of sourcesFor(model)) {
    const root = new Scope('');
    const stated = readScopes(flow, source, root);
    if (!isTelling(stated, source)) continue;
    const scopes = adopt(flow, stated, root);
    evictSharedWork(flow, scopes);
    dissolveWrappers(scopes);
    return scopes;
  }
  return undefined;
}

function readScopes(
  { operations }: Flow,
  source: ScopeSource<Operation>,
  root: Scope,
): (Scope | undefined)[] {
  const known = new Map([['', root]]);
  const scopeOf = (text: string): Scope => {
    let scope = known.get(text);
    if (!scope) {
      const cut = text.lastIndexOf('/');
      const outer = scopeOf(text.slice(0, Math.max(cut, 0)));
      const name = text.slice(cut + 1);
      scope = name === '' || outer.path.length === DEEPEST ? outer : outer.child(name);
      known.set(text, scope);
    }
    return scope;
  };
  return operations.map((operation) => {
    const text = source.read(operation);
    return text === undefined ? undefined : scopeOf(text);
  });
}

/** Half of the operations must lie in modules of some size. */
function isTelling(
  scopes: readonly (Scope | undefined)[],
  source: ScopeSource<Operation>,
): boolean {
  const modules = [...topSizes(scopes)].filter(([, size]) => size >= source.leastModule);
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
function adopt(flow: Flow, stated: (Scope | undefined)[], root: Scope): Scope[] {
  if (!stated.includes(undefined)) return stated as Scope[];
  const common = (scopes: Scope[]): Scope =>
    scopes.reduce((all, scope) => all.commonWith(scope), scopes[0] ?? root);
  const onlyOrders = (step: number): boolean =>
    flow.argumentsOf(step).length === 0 && flow.operations[step].outputs.length === 0;
  const above = [...stated] as Scope[];
  const below = [...stated] as Scope[];
  for (let step = 0; step < flow.size; step++) {
    if (above[step]) continue;
    const all = onlyOrders(step) ? flow.sources[step] : flow.argumentsOf(step);
    const sources = all.filter((source) => source !== NO_SOURCE);
    above[step] = common(sources.map((source) => (source < 0 ? root : above[source])));
  }
  for (let step = flow.size - 1; step >= 0; step--) {
    if (below[step]) continue;
    const isAwaited = flow.operations[step].waiters.length > 0 && !onlyOrders(step);
    const users = flow.users[step].filter(
      (user) => !isAwaited || flow.argumentsOf(user).includes(step),
    );
    below[step] = common(users.map((user) => below[user]));
  }
  return above.map((scope, step) => {
    if (onlyOrders(step) && flow.users[step].length === 0) return scope;
    if (onlyOrders(step) && flow.sources[step].length === 0) return below[step];
    return scope.commonWith(below[step]);
  });
}

/**
 * An exporter files work that all layers share, such as preparing a mask, under the first layer
 * that needs it. Moving it out makes that layer like the others.
 */
function evictSharedWork(flow: Flow, scopes: Scope[]): void {
  flow.users.forEach((users, step) => {
    if (users.length < 2) return;
    const parent = users.reduce((all, user) => all.commonWith(scopes[user]), scopes[step]);
    const moduleOf = (each: number): Scope | undefined => scopes[each].path[parent.path.length];
    const home = moduleOf(step);
    if (!home || !users.some((user) => moduleOf(user) === home)) return;
    const served = new Set(users.flatMap((user) => moduleOf(user) ?? []));
    served.delete(home);
    if (served.size < 2 && ![...served].some((other) => other.isTwinOf(home))) return;

    const work = workBehind(flow, step, (each) => moduleOf(each) === home);
    if (!work) return;
    const feeders = [...work].flatMap((each) => flow.sources[each].filter((s) => s >= 0));
    const [feeder, ...others] = new Set(feeders.filter((each) => !work.has(each)));
    const isSequel = feeder !== undefined && others.length === 0 && flow.users[feeder].length === 1;
    for (const each of work) scopes[each] = isSequel ? scopes[feeder] : parent;
  });
}

/** A step and all that leads to it inside its module, unless some of that serves other ends too. */
function workBehind(
  flow: Flow,
  last: number,
  isInside: (step: number) => boolean,
): Set<number> | undefined {
  const work = new Set([last]);
  for (const step of work) {
    for (const source of flow.sources[step]) if (source >= 0 && isInside(source)) work.add(source);
    if (work.size > MOST_SHARED_WORK) return undefined;
  }
  const servesOnlyIt = (step: number): boolean =>
    step === last || flow.users[step].every((user) => work.has(user));
  return [...work].every(servesOnlyIt) ? work : undefined;
}

function dissolveWrappers(scopes: readonly Scope[]): void {
  const distinct = new Set(scopes);
  for (;;) {
    const [largest, second] = [...topSizes(scopes)].sort(([, a], [, b]) => b - a);
    if (!largest || largest[1] < WRAPPER.share * scopes.length) return;
    if (second && second[1] >= WRAPPER.rival * scopes.length) return;
    for (const scope of distinct) {
      if (scope.path[0] === largest[0]) scope.path = scope.path.slice(1);
    }
  }
}
