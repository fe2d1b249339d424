// Files of measurements, as the Overlay tab lists them.
import path from 'node:path';
import type { Amounts, Measure } from '../../analysis/measure';
import type { Overlay } from '../../analysis/overlays/overlay';
import type { DeviceChange } from '../../analysis/overlays/result';
import type { UnmatchedRow, OverlayFacts, DeviceChangeRow } from '../../contract/attachments-api';
import type { Page, Range } from '../../contract/lists';
import { printable, formatShare } from '../../contract/wording';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { labelOf, entryOf } from './entries';
import { pageOf } from './lists';

export function overlayFacts(file: string, overlay: Overlay): OverlayFacts {
  return {
    file,
    name: printable(path.basename(file)),
    summary: printable(overlay.summary),
    isPoorMatch: overlay.isPoorMatch,
    isTable: overlay.kind === 'table',
    measures: measuresOf(file, overlay).map(([id, measure]) => ({
      id,
      title: printable(measure.title),
      note: measure.note,
      ...(measure.kind === 'amounts' && {
        total: describeTotal(measure),
        aggregation: { combine: measure.combine ?? 'sum', worst: measure.worst ?? 'high' },
      }),
    })),
    unmatched: overlay.unmatched.length,
    deviceChanges: overlay.deviceChanges.length,
  };
}

export function unmatchedRows(overlay: Overlay | undefined, range: Range): Page<UnmatchedRow> {
  const { unmatched = [], measures = [], order = [] } = overlay ?? {};
  const first = measures.at(order[0]);
  return pageOf(unmatched, range, ({ name, detail, amount, share }) => {
    const figures = [
      amount !== null && first?.kind === 'amounts' && first.format(amount),
      share !== null && formatShare(share, 1),
    ];
    return {
      name: labelOf(name),
      detail: printable(detail),
      figure: figures.filter(Boolean).join(' · '),
    };
  });
}

export function deviceChangeRow(hierarchy: Hierarchy, change: DeviceChange): DeviceChangeRow {
  return {
    from: entryOf(hierarchy, { kind: 'operation', id: change.from }),
    to: entryOf(hierarchy, { kind: 'operation', id: change.to }),
    fromDevice: printable(change.fromDevice),
    toDevice: printable(change.toDevice),
  };
}

export function measuresOf(file: string, { measures, order }: Overlay): [id: string, Measure][] {
  return order.map((index) => [`${index} ${file}`, measures[index]]);
}

function describeTotal({ total, format, combine, worst }: Amounts): string {
  if (combine !== 'worst' || !Number.isFinite(total)) return format(total);
  return `${worst === 'low' ? 'min' : 'max'} ${format(total)}`;
}
