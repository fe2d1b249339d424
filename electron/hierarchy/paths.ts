// Every element has a unique path. A group's goes on from its graph's, as in `main / layers.0–47 /
// layers.3 / mlp`. An operation's does not pass through groups, and so does not depend on them.
import { THE_MODEL, elementKey, sameElement, type ElementRef } from '../contract/element';
import type { PathSegment, StructurePath } from '../contract/structure-path';
import { groupBy } from '../model/group-by';
import { IdLists } from '../model/id-lists';
import { memoized } from '../model/memoize';
import type { Model } from '../model/model';
import { indexByName } from '../model/names';
import type { Hierarchy } from './hierarchy';
import { followModules } from './module-paths';

export interface Resolution {
  /** The deepest element that the path reaches. */
  readonly element: ElementRef;
  /** The steps beyond it that the model lacks. */
  readonly missing: StructurePath;
}

export function pathOf(hierarchy: Hierarchy, element: ElementRef): StructurePath {
  const lineage = hierarchy.lineageOf(element, () => false);
  return lineage.map((child, depth) => {
    const step = { name: hierarchy.nameOf(child), isValue: child.kind === 'value' };
    const parent = lineage[depth - 1] ?? THE_MODEL;
    const inFile = namesakesInFile(hierarchy, parent, step);
    const position = positionIn(inFile, child);
    if (position >= 0) return { ...step, occurrence: position + 1 };
    const among = groupsNamed(hierarchy, parent, step).findIndex((each) =>
      sameElement(each, child),
    );
    return { ...step, occurrence: inFile.length + among + 1 };
  });
}

export function resolvePath(hierarchy: Hierarchy, path: StructurePath): Resolution {
  const resolution = followPath(hierarchy, path);
  const { element, missing } = resolution;
  if (missing.length === 0 || missing[0].isValue || hierarchy.model.isWeightsOnly)
    return resolution;
  const lineage = hierarchy.lineageOf(element, () => false);
  const start = lineage.findLastIndex(({ kind }) => kind !== 'group') + 1;
  const graph = lineage.at(start - 1);
  if (graph?.kind !== 'graph') return resolution;

  const module = followModules(hierarchy, graph.id, path.slice(start));
  return module && start + module.depth > lineage.length
    ? { element: module.element, missing: path.slice(start + module.depth) }
    : resolution;
}

function followPath(hierarchy: Hierarchy, path: StructurePath): Resolution {
  let element = THE_MODEL;
  for (const [depth, step] of path.entries()) {
    const inFile = namesakesInFile(hierarchy, element, step);
    const child: ElementRef | undefined =
      inFile[step.occurrence - 1] ??
      groupsNamed(hierarchy, element, step)[step.occurrence - 1 - inFile.length];
    if (!child) return { element, missing: path.slice(depth) };
    element = child;
  }
  return { element, missing: [] };
}

type Step = Pick<PathSegment, 'name' | 'isValue'>;

function namesakesInFile(
  hierarchy: Hierarchy,
  parent: ElementRef,
  step: Step,
): readonly ElementRef[] {
  if (step.isValue && parent.kind !== 'graph') return [];
  const indexes = indexesOf(hierarchy);
  const key = step.isValue ? -1 - elementKey(parent) : elementKey(parent);
  const index = indexes.get(key) ?? new NameIndex(hierarchy, parent, step.isValue);
  indexes.set(key, index);
  return index.named(step.name);
}

/** The groups of a name. At the top of a graph they count after operations of that name. */
function groupsNamed(
  hierarchy: Hierarchy,
  parent: ElementRef,
  { name, isValue }: Step,
): ElementRef[] {
  const found = hierarchy.asGroup(parent);
  const grouping = parent.kind === 'graph' ? hierarchy.groupingOf(parent.id) : found?.grouping;
  if (!grouping || isValue) return [];
  const groups = grouping.groupsNamed(found?.group, name);
  const bundles = found ? [] : grouping.bundles.filter((bundle) => bundle.name === name);
  return [
    ...groups.map((each) => grouping.elementOf(each)),
    ...bundles.map((each) => grouping.elementOfBundle(each)),
  ];
}

/** The operations of a file without names all go by their operators', so these lists are long. */
const positionsIn = memoized(
  (namesakes: readonly ElementRef[]) => new Map(namesakes.map((each, i) => [elementKey(each), i])),
);

function positionIn(namesakes: readonly ElementRef[], element: ElementRef): number {
  if (namesakes.length === 1) return sameElement(namesakes[0], element) ? 0 : -1;
  return positionsIn(namesakes).get(elementKey(element)) ?? -1;
}

const indexesOf = memoized<Hierarchy, Map<number, NameIndex>>(() => new Map());

/** Comparing bytes answers a click at once. An index pays only where many paths are asked for. */
const MAX_SCANS = 50;

/** Finds the children of one element by name. */
class NameIndex {
  private readonly scanned = new Map<string, readonly ElementRef[]>();
  private readonly nested: Map<string, ElementRef[]> | undefined;
  private index: ((name: string) => readonly number[]) | undefined;
  private readonly ids: readonly number[];
  private readonly kind: 'operation' | 'value';

  constructor(
    private readonly hierarchy: Hierarchy,
    parent: ElementRef,
    isOfValues: boolean,
  ) {
    const { model } = hierarchy;
    this.kind = isOfValues ? 'value' : 'operation';
    if (parent.kind === 'graph') {
      this.ids = isOfValues
        ? valuesByGraph(model).of(parent.id)
        : model.graphs[parent.id].operations;
    } else {
      this.ids = [];
      this.nested = groupBy(hierarchy.nestedIn(parent), (child) => hierarchy.nameOf(child));
    }
  }

  named(name: string): readonly ElementRef[] {
    const { hierarchy, kind, scanned } = this;
    const known = this.nested ? (this.nested.get(name) ?? []) : scanned.get(name);
    if (known) return known;
    if (scanned.size >= MAX_SCANS) {
      this.index ??= indexByName(this.ids, (id) => hierarchy.nameOf({ kind, id }));
    }
    const found = this.scan(name, this.index?.(name) ?? this.ids);
    if (!this.index || found.length > 1) scanned.set(name, found);
    return found;
  }

  private scan(name: string, ids: readonly number[]): ElementRef[] {
    const { kind } = this;
    const { columns } = this.hierarchy.model;
    const { names } = columns;
    const column = kind === 'value' ? columns.valueName : columns.operationName;
    const matches = names.matcherOf(name);
    const isNamed = (id: number): boolean =>
      kind === 'operation' && names.lengthOf(column[id]) === 0
        ? columns.operatorOf(id).name === name
        : matches(column[id]);
    return ids.filter(isNamed).map((id) => ({ kind, id }));
  }
}

export const valuesByGraph = memoized(({ columns, graphs }: Model): IdLists => {
  const graphOfEach = columns.valueGraph.subarray(0, columns.valueCount);
  return IdLists.grouping(
    graphOfEach.map((_, id) => id),
    graphOfEach,
    graphs.length,
  );
});
