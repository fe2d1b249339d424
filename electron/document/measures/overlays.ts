import path from 'node:path';
import type { Amounts, Measure } from '../../analysis/measure';
import { readOverlay, type Overlay } from '../../analysis/overlays/overlay';
import type { Attached, Attachment, Page, Range } from '../../contract/document-api';
import type { Job } from '../../contract/job';
import type { DeviceChangeRow, OverlayFacts, UnmatchedRow } from '../../contract/overlays-api';
import { formatShare, printable } from '../../contract/wording';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { FileSource } from '../../io/file-source';
import { entryOf, labelOf } from '../panels/entries';
import { pageOf } from '../panels/lists';
import type { Measures } from './measures';

/** The files of measurements that are loaded, by their paths. */
export class Overlays {
  private readonly loaded = new Map<string, Overlay>();

  constructor(
    private readonly hierarchy: Hierarchy,
    private readonly measures: Measures,
  ) {}

  /** Null if the file is no overlay. Throws an `InputError` for a broken one. */
  *load({ file, aggregations = {} }: Attachment): Job<Attached | null> {
    const name = path.basename(file);
    const overlay = yield* readOverlay(new FileSource(file), name, this.hierarchy, {
      aggregationOf: (title) => aggregations[printable(title)],
    });
    if (!overlay) return null;

    this.loaded.set(file, overlay);
    const measures = Object.fromEntries(measuresOf(file, overlay));
    const arrivals = new Map(overlay.deviceChanges.map(({ to, fromDevice }) => [to, fromDevice]));
    this.measures.set(file, { title: printable(name), measures, arrivals });
    return {
      text: printable(overlay.summary),
      tone: overlay.isPoorMatch ? 'warning' : 'plain',
      measure: Object.keys(measures).at(0),
      isOverlay: true,
    };
  }

  remove(file: string): void {
    this.loaded.delete(file);
    this.measures.set(file, undefined);
  }

  list(): OverlayFacts[] {
    return [...this.loaded].map(([file, overlay]) => ({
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
    }));
  }

  unmatched(file: string, range: Range): Page<UnmatchedRow> {
    const { unmatched = [], measures = [], order = [] } = this.loaded.get(file) ?? {};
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

  deviceChanges(file: string, range: Range): Page<DeviceChangeRow> {
    return pageOf(this.loaded.get(file)?.deviceChanges ?? [], range, (change) => ({
      from: entryOf(this.hierarchy, { kind: 'operation', id: change.from }),
      to: entryOf(this.hierarchy, { kind: 'operation', id: change.to }),
      fromDevice: printable(change.fromDevice),
      toDevice: printable(change.toDevice),
    }));
  }
}

function measuresOf(file: string, { measures, order }: Overlay): [id: string, Measure][] {
  return order.map((index) => [`${index} ${file}`, measures[index]]);
}

function describeTotal({ total, format, combine, worst }: Amounts): string {
  if (combine !== 'worst' || !Number.isFinite(total)) return format(total);
  return `${worst === 'low' ? 'min' : 'max'} ${format(total)}`;
}
