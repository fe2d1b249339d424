import type { ElementRef } from '$contract/element';
import { MAGNITUDE_MEASURE, SNR_DROP_MEASURE, SNR_MEASURE } from '$contract/run-api';
import type { ArraysRole, InputFile, RunFinding, RunReport, RunRequest } from '$contract/run-api';
import { asSentence, messageOf } from '$contract/wording';
import { notices } from '../app/notices.svelte';
import type { Stage } from '../canvas/stage.svelte';
import { Analysis, type Analyses, type AnalysisHost } from '../session/analysis.svelte';

const ARRAYS = /\.np[yz]$/i;
const MEASURES: readonly (string | undefined)[] = [
  MAGNITUDE_MEASURE,
  SNR_MEASURE,
  SNR_DROP_MEASURE,
];

interface Host extends AnalysisHost {
  readonly stage: Stage;
  readonly analyses: Analyses;
  readonly isComparison: boolean;
  analysisTab: string | undefined;
  goToHit(element: ElementRef): Promise<void>;
}

/** Whose values are shown, and what they are compared with. */
type Sources = Pick<RunRequest, 'dump' | 'against'>;

/** The run or the dump whose values the window shows. Nothing runs until the user asks. */
export class Running {
  inputs = $state.raw<readonly InputFile[]>([]);
  list = $state<'values' | 'drops'>('values');
  /** The sources of the latest request, whether or not it has been answered. */
  asked = $state.raw<Sources>({});

  readonly analysis: Analysis<'run', RunReport>;

  private latestVersion = 0;

  constructor(private readonly host: Host) {
    this.analysis = new Analysis(host, 'run', (request) => host.document.run.report(request));
  }

  get report(): RunReport | undefined {
    return this.analysis.report;
  }

  get shown(): Sources {
    return (this.report && this.analysis.options) ?? {};
  }

  /** The request for a run of the model itself or, in a comparison, of both. */
  get request(): RunRequest {
    const { analyses, isComparison } = this.host;
    const against = isComparison ? ({ kind: 'earlier' } as const) : undefined;
    return { sizes: analyses.assumptions, inputs: this.inputs, against };
  }

  async start({ dump, against }: Sources = this.request): Promise<void> {
    const { host } = this;
    const request = { ...this.request, dump, against, version: ++this.latestVersion };
    this.asked = request;
    host.analysisTab = 'Run';
    await this.analysis.run(request);
    if (this.analysis.options !== request) return;
    this.list = against ? 'drops' : 'values';
    await host.stage.colourBy(against ? SNR_MEASURE : MAGNITUDE_MEASURE);
  }

  /** Takes a file that was dropped, if it holds inputs or values of this model. */
  async takeDropped(file: string): Promise<boolean> {
    if (!ARRAYS.test(file)) return false;
    try {
      const role = await this.host.document.run.roleOf(file);
      if (role) await this.load(file, role);
      return role !== null;
    } catch (error) {
      notices.warn(asSentence(messageOf(error)));
      return true;
    }
  }

  /** A dump is shown at once, or compared with the one that is. Inputs wait for the user to run. */
  async load(file: string, role: ArraysRole): Promise<void> {
    this.host.analysisTab = 'Run';
    if (role === 'inputs') {
      this.inputs = [...this.inputs.filter((each) => each.file !== file), { file }];
      return;
    }
    const { dump = file } = this.shown;
    await this.start({ dump, against: dump === file ? undefined : { kind: 'file', file } });
  }

  async goTo(finding: RunFinding | undefined): Promise<void> {
    if (finding?.place) await this.host.goToHit(finding.place.element);
  }

  async clear(): Promise<void> {
    const { document } = this.host;
    this.forget();
    document.context = { ...document.context, run: undefined };
    await this.host.catchUp('run');
  }

  /** The values of one reading of a file say nothing about the next. */
  forget(): void {
    const { stage } = this.host;
    this.analysis.forget();
    if (MEASURES.includes(stage.colouring)) stage.colouring = undefined;
  }
}
