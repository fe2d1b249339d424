// While a run is shown, an edge's label is the range of its value, in the room that its type had.
import { elementOfKey } from '../contract/element';
import { FONTS } from '../contract/picture/metrics';
import type { Picture } from '../contract/picture/picture';
import type { ValueId } from '../model/model';
import { roomFinder } from './inferred-labels';
import { StringTable } from './string-table';
import { fitText, textWidth } from './text-width';

export interface ValueRanges {
  /** As `-4.8 … 5.05`; undefined for a value that the run does not have. */
  rangeOf(value: ValueId, digits: number): string | undefined;
}

/** `labelled` are the edges that have a place for the type of their value. */
export function withRangeLabels(
  picture: Picture,
  labelled: readonly number[],
  ranges: ValueRanges,
): Picture {
  if (labelled.length === 0) return picture;
  const { edges } = picture;
  const strings = new StringTable(picture.strings);
  const [label, isInferred] = [edges.label.slice(), edges.isInferred.slice()];
  const roomAt = roomFinder(picture);
  for (const edge of labelled) {
    const { id } = elementOfKey(edges.element[edge]);
    const [range, rough] = [3, 2].map((digits) => ranges.rangeOf(id, digits));
    if (!range || !rough) continue;
    const room = roomAt(edge);
    const fits = (text: string): boolean => textWidth(text, FONTS.detail) <= room;
    const tight = rough.replace(' … ', '…');
    const text = [range, rough].find(fits) ?? fitText(tight, FONTS.detail, room);
    label[edge] = strings.indexOf(text);
    isInferred[edge] = 0;
  }
  return { ...picture, strings: strings.all, edges: { ...edges, label, isInferred } };
}
