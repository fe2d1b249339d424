import { NO_ASSUMPTIONS, type Assumptions } from '$contract/assumptions';
import type { ChecksReport } from '$contract/checks-api';
import type { CostReport, MeasureChoice } from '$contract/measures-api';
import type { ConversionReport } from '$contract/outputs-api';
import type { ConversionChoices } from '$contract/saving';
import type { TypesReport } from '$contract/types-api';
import { Work } from '../app/work.svelte';
import type { Session } from './session.svelte';

/**
 * What the document works out after the first picture, and again when the user's sizes change:
 * types, then checks, then cost. Each report stays until the next one comes.
 */
export class Analysis {
  assumptions = $state.raw<Assumptions>(NO_ASSUMPTIONS);
  types = $state.raw<TypesReport>();
  checks = $state.raw<ChecksReport>();
  cost = $state.raw<CostReport>();
  conversion = $state.raw<ConversionReport>();
  /** What the picture can be coloured by. */
  measures = $state.raw<readonly MeasureChoice[]>([]);

  readonly inferring = new Work<TypesReport>();
  readonly checking = new Work<ChecksReport>();
  readonly estimating = new Work<CostReport>();
  readonly checkingWeights = new Work<ChecksReport>();

  constructor(private readonly session: Session) {}

  async run(assumptions = this.assumptions): Promise<void> {
    const { session } = this;
    const { document } = session;
    this.assumptions = assumptions;
    this.checking.cancel();
    this.estimating.cancel();

    const types = await this.inferring.follow(document.types.assume(assumptions));
    if (!types) return;
    this.types = types;
    await session.refresh();
    // A later run may have begun meanwhile, and does the rest itself.
    if (this.inferring.result === types) await this.check();
    if (this.inferring.result === types) await this.estimate();
    if (session.overview.canBeConverted && !this.conversion) await this.judgeConversion();
  }

  async check(): Promise<void> {
    const pending = this.session.document.checks.checkStructure();
    this.checks = (await this.checking.follow(pending)) ?? this.checks;
    await this.session.refreshDetails();
  }

  async checkWeights(): Promise<void> {
    const pending = this.session.document.checks.checkWeights();
    this.checks = (await this.checkingWeights.follow(pending)) ?? this.checks;
    await this.session.refreshDetails();
  }

  async estimate(): Promise<void> {
    const cost = await this.estimating.follow(this.session.document.measures.estimateCost());
    if (!cost) return;
    this.cost = cost;
    await this.showMeasures();
  }

  async judgeConversion(choices?: ConversionChoices): Promise<void> {
    this.conversion = await this.session.document.outputs.judgeConversion(choices);
    await this.showMeasures();
  }

  async listMeasures(): Promise<void> {
    this.measures = await this.session.document.measures.choices();
  }

  /** The reports of one reading of a file say nothing about the next. */
  forget(): void {
    this.checkingWeights.cancel();
    this.types = this.checks = this.cost = this.conversion = undefined;
  }

  private async showMeasures(): Promise<void> {
    const { session } = this;
    await this.listMeasures();
    await (session.stage.colouring ? session.refresh() : session.refreshDetails());
  }
}
