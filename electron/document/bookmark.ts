import type { Bookmark, Restored } from '../contract/document-api';
import { elementKey, type ElementRef } from '../contract/element';
import type { View } from '../contract/picture/view';
import { parsePath, printPath } from '../contract/structure-path';
import { translateFoldKey } from '../diagram/folds';
import type { Hierarchy } from '../hierarchy/hierarchy';
import { pathOf, resolvePath } from '../hierarchy/paths';

type Translate = (element: ElementRef) => ElementRef | undefined;

export function bookmarkOf(
  view: View,
  selection: ElementRef | null,
  hierarchy: Hierarchy,
): Bookmark {
  const mentioned: Record<number, string> = {};
  translateView(view, (element) => {
    mentioned[elementKey(element)] = printPath(pathOf(hierarchy, element));
    return element;
  });
  return {
    view,
    paths: mentioned,
    selection: selection && printPath(pathOf(hierarchy, selection)),
  };
}

/** Restores a bookmark without what is gone. A lost selection becomes its nearest ancestor. */
export function restore(bookmark: Bookmark, hierarchy: Hierarchy, firstView: () => View): Restored {
  const view = translateView(bookmark.view, (old) => {
    const { element, missing } = resolvePath(
      hierarchy,
      parsePath(bookmark.paths[elementKey(old)] ?? ''),
    );
    return missing.length === 0 && element.kind === old.kind ? element : undefined;
  });
  const { direction, showsGroups } = bookmark.view;
  return {
    view: view ?? { ...firstView(), direction, showsGroups },
    selection:
      bookmark.selection === null
        ? null
        : resolvePath(hierarchy, parsePath(bookmark.selection)).element,
  };
}

/** Translates a view to the reloaded model; undefined if its graph is gone. */
function translateView(view: View, translate: Translate): View | undefined {
  const idOf = (element: ElementRef): number | undefined => translate(element)?.id;
  const rekeyed = <State>(states: Readonly<Record<string, State>>): Record<string, State> =>
    Object.fromEntries(
      Object.entries(states).flatMap(([old, state]) => {
        const key = translateFoldKey(old, idOf);
        return key === undefined ? [] : [[key, state]];
      }),
    );

  const graph = idOf({ kind: 'graph', id: view.graph });
  if (graph === undefined) return undefined;
  return {
    ...view,
    graph,
    focus: (view.focus && translate(view.focus)) ?? null,
    folds: rekeyed(view.folds),
    unrolled: rekeyed(view.unrolled),
    members: rekeyed(view.members),
    revealed: view.revealed.flatMap((id) => idOf({ kind: 'operation', id }) ?? []),
  };
}
