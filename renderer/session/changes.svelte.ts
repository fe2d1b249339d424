import { CHANGES_MEASURE, WEIGHT_ERROR_MEASURE } from '$contract/changes-api';
import type { ChangeRow, ChangesReport } from '$contract/changes-api';
import type { MeasureChoice } from '$contract/measures-api';
import type { ElementRef } from '$contract/element';
import { Work } from '../app/work.svelte';
import type { Stage } from '../canvas/stage.svelte';
import { Analysis, type AnalysisHost } from './analysis.svelte';
import type { Highlights } from './highlights.svelte';

export type ChangeList = 'summary' | 'changes' | 'weights';

interface Host extends AnalysisHost {
  readonly stage: Stage;
  readonly measures: readonly MeasureChoice[];
  readonly highlights: Highlights;
  analysisTab: string | undefined;
  goTo(element: ElementRef): Promise<void>;
}

/** The way through what differs, where the document is two models compared. */
export class Changes {
  tolerance = $state(0);
  list = $state<ChangeList>('summary');
  /** The index of the change that is shown, or -1. */
  index = $state(-1);
  current = $state.raw<ChangeRow>();

  readonly reading = new Work<ChangesReport>();

  /** A reload keeps the list and the colours that the user has. */
  private hasLed = false;
  private readonly analysis: Analysis<'changes', ChangesReport>;

  constructor(private readonly session: Host) {
    this.analysis = new Analysis(session, 'changes', (options) =>
      session.document.changes.report(options),
    );
  }

  get report(): ChangesReport | undefined {
    return this.analysis.report;
  }

  /** The structure is reported at once, and the weights when they have been read. */
  async run(): Promise<void> {
    this.reading.cancel();
    await this.catchUp();
    const { changes } = this.session.document;
    const pending = changes.report({ tolerance: this.tolerance, readsWeights: true });
    if (!(await this.reading.follow(pending))) return;
    await this.catchUp();
    await this.leadWithErrors();
  }

  async setTolerance(tolerance: number): Promise<void> {
    this.tolerance = tolerance;
    await this.catchUp();
  }

  /** Steps to the next or previous change, and wraps around at either end. */
  async step(by: 1 | -1): Promise<void> {
    const total = this.report?.changes ?? 0;
    this.session.analysisTab = 'Changes';
    this.list = 'changes';
    await this.show(this.index < 0 && by < 0 ? total - 1 : (this.index + by + total) % total);
  }

  async show(index: number): Promise<void> {
    const { session } = this;
    const { changes } = session.document;
    this.index = index;
    const [{ rows }, elements] = await Promise.all([
      changes.rows({ start: index, count: 1 }),
      changes.elements(index),
    ]);
    if (index !== this.index || rows.length === 0) return;
    const [change] = rows;
    this.current = change;
    if (elements.length > 1) session.highlights.set({ kind: 'elements', elements }, change.title);
    else session.highlights.clear('elements');
    await session.goTo(change.place.element);
  }

  /** A quantized twin has changed everywhere, so what it shows first is which layers lost the most. */
  private async leadWithErrors(): Promise<void> {
    const { stage, measures } = this.session;
    const isUntouched =
      !this.hasLed && this.list === 'summary' && stage.colouring === CHANGES_MEASURE;
    const hasErrors = measures.some(({ id }) => id === WEIGHT_ERROR_MEASURE);
    this.hasLed = true;
    if (!isUntouched) return;
    if (!hasErrors || !this.report?.isRequantized)
      return this.index < 0 ? stage.turnToWorst() : undefined;
    this.list = 'weights';
    await stage.colourBy(WEIGHT_ERROR_MEASURE);
  }

  private async catchUp(): Promise<void> {
    const { session, index } = this;
    const readsWeights = this.reading.state.phase === 'done';
    await this.analysis.run({ tolerance: this.tolerance, readsWeights });
    const { rows } = await session.document.changes.rows({ start: Math.max(index, 0), count: 1 });
    const isStillThere = JSON.stringify(rows[0]) === JSON.stringify(this.current);
    if (!isStillThere && index === this.index) [this.index, this.current] = [-1, undefined];
  }
}
