import { formatCount } from '../../../contract/wording';
import type { StandardBlock } from '../../../hierarchy/blocks/block';
import type { Sheet } from './sheet';

/** Adds the numbers of a block, as far as they are certain, and its title unless the heading has that. */
export function addBlock(
  sheet: Sheet,
  { title, detail, width, heads }: StandardBlock,
  isHeading = false,
): void {
  const numbers = {
    Heads: heads?.heads,
    'Key/value heads': heads?.kvHeads,
    'Head size': heads?.headSize,
    'Input width': width,
  };
  sheet.addRows('Block', [
    !isHeading && { label: 'Kind', value: title },
    !heads && !!detail && { label: 'Sizes', value: detail },
    ...Object.entries(numbers).map(
      ([label, number]) => !!number && { label, value: formatCount(number) },
    ),
  ]);
}
