import { NO_ASSUMPTIONS, type Assumptions } from '$contract/assumptions';
import type { ChecksReport } from '$contract/checks-api';
import type { CostReport } from '$contract/measures-api';
import type { ConversionReport } from '$contract/outputs-api';
import type { TypesReport } from '$contract/types-api';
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
    this.report = report;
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

  readonly types: Analysis<'types', TypesReport>;
  readonly checks: Analysis<'checks', ChecksReport>;
  readonly cost: Analysis<'cost', CostReport>;
  readonly conversion: Analysis<'conversion', ConversionReport>;
  readonly readingWeights = new Work<ChecksReport>();

  constructor(private readonly host: AnalysisHost) {
    this.types = new Analysis(host, 'types', (sizes) => host.document.types.report(sizes));
    this.checks = new Analysis(host, 'checks', (options) => host.document.checks.report(options));
    this.cost = new Analysis(host, 'cost', (sizes) => host.document.measures.cost(sizes));
    this.conversion = new Analysis(host, 'conversion', (choices) =>
      host.document.outputs.conversion(choices),
    );
  }

  async run(assumptions = this.assumptions): Promise<void> {
    this.assumptions = assumptions;
    await Promise.all([this.types.run(assumptions), this.check(), this.cost.run(assumptions)]);
  }

  check(): Promise<void> {
    const { assumptions, supported, readingWeights } = this;
    return this.checks.run({
      assumptions,
      supported,
      readsWeights: readingWeights.state.phase === 'done',
    });
  }

  /** The sizes may change while the weights are read, so the report that is shown is asked for afterwards. */
  async checkWeights(): Promise<void> {
    const { assumptions, supported } = this;
    const pending = this.host.document.checks.report({
      assumptions,
      supported,
      readsWeights: true,
    });
    if (await this.readingWeights.follow(pending)) await this.check();
  }

  forget(): void {
    this.readingWeights.cancel();
    for (const each of [this.types, this.checks, this.cost, this.conversion]) each.forget();
  }
}
