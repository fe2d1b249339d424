// How the properties of two elements differ.
import { counted, formatCount } from '../../contract/wording';
import { InputError } from '../../io/input-error';
import { groupBy } from '../../model/group-by';
import { finish } from '../../model/job';
import type { Property, PropertyGroup } from '../../model/model';
import { AFTER, BEFORE, both, pairBy, type Both } from './both';
import { distanceBetween } from './distance';

export interface PropertyPair {
  readonly title: string;
  readonly name: string;
  /** Each side's text; null where that side lacks the property. */
  readonly texts: Both<string | null>;
  readonly isBinding: boolean;
}

/** One difference, as each model has it. */
export interface Contrast {
  readonly name: string;
  readonly texts: Both<string>;
}

export const ABSENT = 'none';
/** A retrained forest differs in every one of its nodes. */
const MAX_CONTRASTS = 8;

export function pairProperties(groups: Both<readonly PropertyGroup[]>): PropertyPair[] {
  const byTitle = both((side) => groupBy(groups[side], ({ title }) => title));
  return [...new Set(groups.flat().map(({ title }) => title))].flatMap((title) => {
    const { pairs, rest } = pairBy(
      both((side) => byTitle[side].get(title)?.flatMap(({ properties }) => properties) ?? []),
      ({ name }) => name,
    );
    const pairOf = (
      { name, isBinding = false }: Property,
      texts: PropertyPair['texts'],
    ): PropertyPair => ({ title, name, texts, isBinding });
    return [
      ...pairs.map((pair) => pairOf(pair[pair[BEFORE].isBinding ? BEFORE : AFTER], textsOf(pair))),
      ...rest[BEFORE].map((each) => pairOf(each, [each.value, null])),
      ...rest[AFTER].map((each) => pairOf(each, [null, each.value])),
    ];
  });
}

/** The binding properties that differ, with `prefix` before their names. */
export function propertyContrasts(groups: Both<readonly PropertyGroup[]>, prefix = ''): Contrast[] {
  const hasBinding = ({ properties }: PropertyGroup): boolean =>
    properties.some((each) => each.isBinding);
  if (!groups[BEFORE].some(hasBinding) && !groups[AFTER].some(hasBinding)) return [];
  const changed = pairProperties(groups).filter(
    ({ texts: [a, b], isBinding }) => isBinding && a !== b,
  );
  const contrasts = changed.slice(0, MAX_CONTRASTS).map(({ title, name, texts }) => ({
    name: `${prefix}${title} · ${name}`,
    texts: both((side) => texts[side] ?? ABSENT),
  }));
  const more = changed.length - contrasts.length;
  return more > 0
    ? [...contrasts, { name: `${formatCount(more)} more`, texts: ['…', '…'] }]
    : contrasts;
}

/** Texts that read alike may describe different data, and then the later one says so. */
function textsOf([before, after]: Both<Property>): Both<string> {
  const texts = [before.value, after.value] as const;
  if (before.value !== after.value || !before.isBinding) return texts;
  const remark =
    before.readData && after.readData && compareData([before.readData, after.readData]);
  return remark ? [before.value, `${after.value} (${remark})`] : texts;
}

function compareData(readers: Both<NonNullable<Property['readData']>>): string | undefined {
  try {
    const tensors = both((side) => readers[side]());
    if (tensors[BEFORE].shape.join() !== tensors[AFTER].shape.join()) return 'of another length';
    const { changed } = finish(distanceBetween(tensors));
    return changed > 0 ? `${counted(changed, 'element')} changed` : undefined;
  } catch (error) {
    if (error instanceof InputError) return `not compared: ${error.message}`;
    throw error;
  }
}
