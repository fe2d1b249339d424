import { costOf } from '../analysis/cost/cost';
import type { Attached, Details } from '../contract/document-api';
import type { ElementRef } from '../contract/element';
import type { Job } from '../contract/job';
import type { CostReport } from '../contract/measures-api';
import type { Topics } from '../contract/topics';
import { counted } from '../contract/wording';
import type { Hierarchy } from '../hierarchy/hierarchy';
import type { Model } from '../model/model';
import { Findings, supportMeasure, type SupportedList } from './findings';
import { Breakdowns } from './measures/breakdown';
import { costMeasures, costReport } from './measures/cost';
import { Measures } from './measures/measures';
import { Overlays } from './measures/overlays';
import { Sheet } from './panels/inspector/sheet';
import { Types } from './types';
import { Tensors } from './weights/tensors';
import { weightsTopic } from './weights/topic';

/** What is worked out about a model beyond its structure, and kept for later questions. */
export class Answers {
  readonly topics: Omit<Topics, 'outputs' | 'changes'>;
  readonly tensors: Tensors;
  readonly types: Types;
  readonly measures: Measures;
  readonly overlays: Overlays;

  private readonly model: Model;
  private readonly findings: Findings;

  constructor(hierarchy: Hierarchy, modelName: string) {
    this.model = hierarchy.model;
    const tensors = (this.tensors = new Tensors(this.model));
    const types = (this.types = new Types(hierarchy));
    const measures = (this.measures = new Measures(hierarchy));
    const findings = (this.findings = new Findings(hierarchy));
    const overlays = (this.overlays = new Overlays(hierarchy, measures));
    const breakdowns = new Breakdowns(hierarchy, measures);

    this.topics = {
      weights: weightsTopic(tensors, hierarchy, modelName),
      types: { assume: (assumptions) => types.assume(assumptions) },
      measures: {
        estimateCost: () => this.estimateCost(),
        choices: () => measures.choices(),
        rows: (query, range) => breakdowns.rows(query, range),
        trail: (within) => breakdowns.trail(within),
      },
      overlays: {
        list: () => overlays.list(),
        unmatched: (file, range) => overlays.unmatched(file, range),
        deviceChanges: (file, range) => overlays.deviceChanges(file, range),
        remove: (file) => overlays.remove(file),
      },
      checks: {
        *checkStructure() {
          return yield* findings.checkStructure(yield* types.current());
        },
        checkWeights: () => findings.checkWeights(),
        findings: (range) => findings.page(range),
      },
    };
  }

  useSupported(list: SupportedList): Attached {
    const measure = supportMeasure(this.model, list);
    this.findings.supported = list;
    this.measures.set('support', { title: 'Runtime', measures: { support: measure } });
    const lacking = measure.byOperation.filter((category) => category === 1).length;
    const text = `${list.name} lists ${counted(list.count, 'operator')}. ${counted(lacking, 'operation needs', 'operations need')} another.`;
    return { text, tone: 'plain', measure: 'support' };
  }

  /** Findings go first, in place of the reader's warnings, which are among them. */
  addTo(details: Details, element: ElementRef, inFull: readonly string[]): Details {
    const sheet = new Sheet(inFull);
    if (element.kind !== 'model') sheet.addRows('Findings', this.findings.rowsAt(element));
    const own = details.sections.filter(
      ({ title }) => title !== 'Warnings' || sheet.sections.length === 0,
    );
    const place =
      element.kind === 'operation'
        ? own.findIndex(({ title }) => title === 'Outputs') + 1 || own.length
        : 1;
    const sections = own.toSpliced(place, 0, ...this.measures.sectionsOf(element));
    return { ...details, sections: [...sheet.sections, ...sections] };
  }

  private *estimateCost(): Job<CostReport> {
    const { assumptions } = this.types;
    const cost = yield* costOf(this.model, assumptions);
    this.measures.set('cost', costMeasures(cost, assumptions));
    return costReport(cost, assumptions);
  }
}
