import { quantizationsOf, type Interval } from '../../../analysis/weights/quantization';
import type { SummaryRow } from '../../../contract/document-api';
import { counted, formatMeasure } from '../../../contract/wording';
import type { Model, Value } from '../../../model/model';

/** The scale, the zero point and the range of a quantized value. Equal ones are given once. */
export function quantizationRows(model: Model, value: Value, label = 'Quantized as'): SummaryRow[] {
  const all = quantizationsOf(model, value).map(
    ({ codeType, scaleCount, scale, zeroPoint, range }) => [
      {
        label,
        value: `${codeType ?? 'unknown'}${scaleCount > 1 ? `, ${counted(scaleCount, 'scale')}` : ''}`,
      },
      { label: 'Scale', value: formatInterval(scale, 6) },
      { label: 'Zero point', value: formatInterval(zeroPoint, 6) },
      { label: 'Range', value: formatInterval(range, 4) },
    ],
  );
  return [...new Map(all.map((rows) => [JSON.stringify(rows), rows])).values()].flat();
}

function formatInterval(interval: Interval | undefined, digits: number): string {
  if (!interval) return 'unknown';
  return [...new Set(interval.map((end) => formatMeasure(end, digits)))].join(' … ');
}
