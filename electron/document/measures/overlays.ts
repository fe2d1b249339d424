import path from 'node:path';
import type { Amounts } from '../../analysis/measure';
import { readOverlay, type Overlay } from '../../analysis/overlays/overlay';
import type { Attached, Page, Range } from '../../contract/document-api';
import type { Job } from '../../contract/job';
import type { DeviceChangeRow, OverlayFacts, UnmatchedRow } from '../../contract/overlays-api';
import { formatShare, printable } from '../../contract/wording';
import { FileSource } from '../../io/file-source';
import type { Structure } from '../../model/structure';
import { entryOf, labelOf } from '../entries';
import { pageOf } from '../lists';
import type { Measures } from './measures';

/** The files of measurements that are loaded, by their paths. */
export class Overlays {
  private readonly loaded = new Map<string, Overlay>();

  constructor(
    private readonly structure: Structure,
    private readonly measures: Measures,
  ) {}

  /** Null if the file is no overlay. Throws an `InputError` for a broken one. */
  *load(file: string): Job<Attached | null> {
    const name = path.basename(file);
    const overlay = yield* readOverlay(new FileSource(file), name, this.structure);
    if (!overlay) return null;

    this.loaded.set(file, overlay);
    const measures = Object.fromEntries(overlay.measures.map((each, i) => [idOf(file, i), each]));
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
      measures: overlay.measures.map((measure, i) => ({
        id: idOf(file, i),
        title: printable(measure.title),
        note: measure.note,
        total: measure.kind === 'amounts' ? describeTotal(measure) : undefined,
      })),
      unmatched: overlay.unmatched.length,
      deviceChanges: overlay.deviceChanges.length,
    }));
  }

  unmatched(file: string, range: Range): Page<UnmatchedRow> {
    const { unmatched = [], measures: [first] = [] } = this.loaded.get(file) ?? {};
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
      from: entryOf(this.structure, { kind: 'operation', id: change.from }),
      to: entryOf(this.structure, { kind: 'operation', id: change.to }),
      fromDevice: printable(change.fromDevice),
      toDevice: printable(change.toDevice),
    }));
  }
}

function idOf(file: string, index: number): string {
  return `${index} ${file}`;
}

function describeTotal({ total, format, combine }: Amounts): string {
  if (Number.isNaN(total)) return '';
  return combine === 'max' ? `≤ ${format(total)}` : format(total);
}
