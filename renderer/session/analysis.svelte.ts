import { SvelteMap } from 'svelte/reactivity';
import { NO_ASSUMPTIONS, type Assumptions } from '$contract/assumptions';
import type { CheckOptions, ChecksReport } from '$contract/checks-api';
import type { CostReport } from '$contract/measures-api';
import type { ConversionReport } from '$contract/outputs-api';
import type { Phase, TypesReport } from '$contract/types-api';
import type { Target } from '$contract/targets';
import type { Context } from '$contract/api';
import type { Attachment } from '$contract/attachments-api';
import type { Pending, RemoteDocument } from '../app/bridge';
import { Work } from '../app/work.svelte';

/** The parts of a session that its analyses need. */
export interface AnalysisHost {
  readonly document: RemoteDocument;
  /** Has the picture and the panels take in a change of the document's context. */
  catchUp(changed: keyof Context): Promise<void>;
}

/** One analysis of the context. Its report stays until the next one comes. */
export class Analysis<Key extends keyof Context, Report> extends Work<Report> {
  report = $state.raw<Report>();
  /** The options that the report is for. */
  options = $state.raw<Context[Key]>();

  constructor(
    private readonly host: AnalysisHost,
    private readonly key: Key,
    private readonly ask: (options: Required<Context>[Key]) => Pending<Report>,
  ) {
    super();
  }

  async run(options: Required<Context>[Key]): Promise<void> {
    const { document } = this.host;
    const report = await this.follow(this.ask(options));
    if (!report) return;
    document.context = { ...document.context, [this.key]: options };
    [this.report, this.options] = [report, options];
    await this.host.catchUp(this.key);
  }

  /** The report on one reading of a file says nothing about the next. */
  forget(): void {
    this.cancel();
    this.report = undefined;
  }
}

/** The analyses that run after the first picture, and again when the user's sizes change. */
export class Analyses {
  assumptions = $state.raw<Assumptions>(NO_ASSUMPTIONS);
  /** The attached list of the operators that a runtime has. */
  supported: Attachment | undefined;

  /** What the model is checked for, besides being sound. */
  target = $state<Target>();

  readonly types: Analysis<'types', TypesReport>;
  readonly checks: Analysis<'checks', ChecksReport>;
  readonly cost: Analysis<'cost', CostReport>;
  readonly conversion: Analysis<'conversion', ConversionReport>;
  readonly readingWeights = new Work<ChecksReport>();

  /** The sizes that were set for the functions that do not show. */
  private readonly sizesByFunction = new SvelteMap<string | undefined, Assumptions>();
  private latestTurn = 0;

  constructor(private readonly host: AnalysisHost) {
    this.types = new Analysis(host, 'types', (sizes) => host.document.types.report(sizes));
    this.checks = new Analysis(host, 'checks', (options) => host.document.checks.report(options));
    this.cost = new Analysis(host, 'cost', (sizes) => host.document.measures.cost(sizes));
    this.conversion = new Analysis(host, 'conversion', (choices) =>
      host.document.outputs.conversion(choices),
    );
  }

  /** Makes the analyses those of the function that a graph belongs to. Says whether that is another. */
  async turnTo(graph: number): Promise<boolean> {
    const turn = ++this.latestTurn;
    const { types } = this.host.document;
    const [all, around] = await Promise.all([types.functions(), types.functions(graph)]);
    const current = this.assumptions.function;
    const names = (around.length > 0 ? around : all).map(({ name }) => name);
    const name = all.length > 1 ? (names.find((each) => each === current) ?? names[0]) : undefined;
    if (turn !== this.latestTurn || name === current) return false;

    this.sizesByFunction.set(current, this.assumptions);
    this.assumptions = this.sizesByFunction.get(name) ?? { ...NO_ASSUMPTIONS, function: name };
    return true;
  }

  async usePreset(phase: Phase, tokens: number): Promise<void> {
    await this.run(await this.host.document.types.withPreset(this.assumptions, phase, tokens));
  }

  clearSizes(): Promise<void> {
    return this.run({ ...this.assumptions, ...NO_ASSUMPTIONS });
  }

  async run(assumptions = this.assumptions): Promise<void> {
    this.assumptions = assumptions;
    await Promise.all([this.types.run(assumptions), this.check(), this.cost.run(assumptions)]);
  }

  check(): Promise<void> {
    return this.checks.run(this.checkOptions(this.readingWeights.state.phase === 'done'));
  }

  /** The sizes may change while the weights are read, so the report that is shown is asked for afterwards. */
  async checkWeights(): Promise<void> {
    const pending = this.host.document.checks.report(this.checkOptions(true));
    if (await this.readingWeights.follow(pending)) await this.check();
  }

  private checkOptions(readsWeights: boolean): CheckOptions {
    const { assumptions, supported, target } = this;
    return { assumptions, supported, targets: target ? [target] : [], readsWeights };
  }

  forget(): void {
    this.readingWeights.cancel();
    for (const each of [this.types, this.checks, this.cost, this.conversion]) each.forget();
  }
}
