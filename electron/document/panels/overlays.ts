// Attached files, and those of measurements as the Overlay tab lists them.
import path from 'node:path';
import type { Amounts } from '../../analysis/measure';
import type { Overlay } from '../../analysis/overlays/overlay';
import type { AttachmentsApi, UnmatchedRow, OverlayFacts } from '../../contract/attachments-api';
import type { Page, Range } from '../../contract/lists';
import { printable, formatShare } from '../../contract/wording';
import { InputError } from '../../io/input-error';
import { explaining } from '../../model/job';
import type { Analyses, Results } from '../analyses';
import { measuresOf } from '../attachments';
import { labelOf, entryOf } from './entries';
import { pageOf } from './lists';

export function attachmentsApi(analyses: Analyses, { attachments }: Results): AttachmentsApi {
  const overlayIn = (file: string): Overlay | undefined =>
    attachments.find((each) => each.file === file)?.overlay;
  return {
    *load(attachment) {
      const action = `cannot load ${path.basename(attachment.file)}`;
      const loaded = yield* explaining(action, analyses.attachment(attachment));
      if (loaded || attachment.kind !== 'overlay') return loaded?.attached ?? null;
      throw new InputError(
        `${action}: it is no profile, compute plan or table of names with values`,
      );
    },
    overlays: () =>
      attachments.flatMap(({ file, overlay }) => (overlay ? overlayFacts(file, overlay) : [])),
    unmatched: (file, range) => unmatchedRows(overlayIn(file), range),
    deviceChanges: (file, range) =>
      pageOf(overlayIn(file)?.deviceChanges ?? [], range, ({ from, to, ...devices }) => ({
        from: entryOf(analyses.hierarchy, { kind: 'operation', id: from }),
        to: entryOf(analyses.hierarchy, { kind: 'operation', id: to }),
        fromDevice: printable(devices.fromDevice),
        toDevice: printable(devices.toDevice),
      })),
  };
}

function overlayFacts(file: string, overlay: Overlay): OverlayFacts {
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

function unmatchedRows(overlay: Overlay | undefined, range: Range): Page<UnmatchedRow> {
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

function describeTotal({ total, format, combine, worst }: Amounts): string {
  if (combine !== 'worst' || !Number.isFinite(total)) return format(total);
  return `${worst === 'low' ? 'min' : 'max'} ${format(total)}`;
}
