import type { ElementRef } from '../../contract/element';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { treeEntryOf } from '../panels/tree-entries';

/**
 * The groups and layers that the window shows under a name: a title such as `Self-attention`, the
 * file's name for it, or that name after those of the groups around it, as in `blocks.0.attn`.
 */
export function elementsShownAs(hierarchy: Hierarchy, text: string): ElementRef[] {
  const wanted = normalised(text);
  const found: ElementRef[] = [];
  const seen = new Set<number>();
  for (const { id } of hierarchy.model.operations) {
    if (!hierarchy.visibility.isDrawn(id)) continue;
    const lineage = hierarchy.lineageOf({ kind: 'operation', id });
    for (const [depth, element] of lineage.entries()) {
      const isNewGroup = element.kind === 'group' && !seen.has(element.id);
      if (!isNewGroup && depth < lineage.length - 1) continue;
      if (isNewGroup) seen.add(element.id);
      const spellings = spellingsOf(hierarchy, element, lineage.slice(0, depth));
      if (spellings.some((spelling) => normalised(spelling) === wanted)) found.push(element);
    }
  }
  return found;
}

function spellingsOf(hierarchy: Hierarchy, element: ElementRef, around: ElementRef[]): string[] {
  const { label, name, module } = treeEntryOf(hierarchy, element, []);
  const isGroup = element.kind === 'group';
  const own = [label, name, module, isGroup && hierarchy.nameOf(element)].filter(
    (each) => typeof each === 'string',
  );
  // A stack's range, such as `blocks.0–3`, is no part of its members' names.
  const outer = around
    .filter((each) => each.kind === 'group' && hierarchy.asGroup(each)?.group.kind !== 'stack')
    .map((each) => hierarchy.nameOf(each));
  const prefixes = [[], ...outer.map((_, start) => outer.slice(start))];
  return [
    ...prefixes.flatMap((prefix) => own.map((each) => [...prefix, each].join('.'))),
    ...own.slice(1).map((each) => `${label} ${each}`),
  ];
}

/** Exporters write a module's path with dots or with slashes. */
function normalised(name: string): string {
  return name
    .trim()
    .replace(/\s*[./]\s*/g, '.')
    .replace(/^\.|\.$/g, '')
    .toLowerCase();
}
