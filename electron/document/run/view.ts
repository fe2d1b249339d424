import { aligned } from '../../analysis/run/alignment';
import { scaledTensor } from '../../analysis/run/quantized';
import type { DetailRow } from '../../contract/document-api';
import type { Page, Range, Sorting } from '../../contract/lists';
import type { Report, ReportFormat } from '../../contract/reports-api';
import type { RunFinding, RunReport, SnrDropColumn, SnrDropRow } from '../../contract/run-api';
import { formatRatio } from '../../contract/run-api';
import type { RunForm, TensorFacts } from '../../contract/weights-api';
import { formatCount, printable } from '../../contract/wording';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { InputError } from '../../io/input-error';
import type { ElementType } from '../../model/element-type';
import { subJob, type Job } from '../../model/job';
import { memoizeJob } from '../../model/memoize';
import { NONE, type OperationId, type ValueId } from '../../model/model';
import { realsOf } from '../../model/tensor/chunks';
import type { Tensor } from '../../model/tensor/tensor';
import type { MeasureSet } from '../measures/measures';
import { entryOf, labelOf } from '../panels/entries';
import type { Paths } from '../paths';
import { factsOfLayout } from '../weights/facts';
import { runMeasures } from './measures';
import type { Run } from './perform';
import { runReport } from './report';
import { ValueTable, dropRows, inputRows, snrChart } from './tables';
import { describeDivergence, describeFailure, describeNonFinite } from './wording';
import { formatRange, notesOnCoverage, notesOnInputs, summaryOf } from './wording';

/** A value, its counterpart and their difference. */
const MAX_OPEN_TENSORS = 3;

/** A finished run, as the panels, the picture and the command line ask about it. */
export class RunView {
  readonly table: ValueTable;
  readonly measures: MeasureSet;

  /** A value's elements. The model runs again for those that were not kept. */
  readonly tensor = memoizeJob(
    (id: ValueId, form: RunForm) => this.compute(id, form),
    MAX_OPEN_TENSORS,
  );

  constructor(
    readonly run: Run,
    private readonly hierarchy: Hierarchy,
    private readonly version?: number,
  ) {
    this.table = new ValueTable(run);
    this.measures = runMeasures(run, hierarchy.model);
  }

  /** The heading of its section in the inspector. */
  get title(): string {
    return this.run.subject.dump ? 'In the dump' : 'In the run';
  }

  report(): RunReport {
    const { run } = this;
    const { trace, inputs, nonFinite, comparison } = run;
    const { model, failure } = trace;
    return {
      summary: printable(summaryOf(run)),
      inputs: inputRows(model, inputs),
      failure: failure && this.finding(describeFailure(model, failure), failure.operation),
      nonFinite: this.finding(describeNonFinite(run), nonFinite?.operation),
      comparison: comparison && {
        divergence: this.finding(
          describeDivergence(run, comparison),
          comparison.divergence?.operation,
        ),
        chart: snrChart(model, comparison),
        ceiling: comparison.ceiling,
      },
      coverageNotes: notesOnCoverage(run).map(printable),
      inputNotes: notesOnInputs(run),
    };
  }

  describe(paths: Paths, format: ReportFormat, top: number): Report {
    return runReport(this.run, paths, format, top);
  }

  drops(sorting: Sorting<SnrDropColumn>, range: Range): Page<SnrDropRow> {
    const { trace, comparison } = this.run;
    return comparison ? dropRows(trace.model, comparison, sorting, range) : { total: 0, rows: [] };
  }

  /** A value's range, for an edge or a row. Fewer digits make it shorter. */
  rangeOf(id: ValueId, digits?: number): string | undefined {
    const observation = this.run.trace.observations.get(id);
    return (observation && formatRange(observation, digits)) || undefined;
  }

  /** A value's range and its ratio. */
  remarkOn(id: ValueId): string | undefined {
    const ratio = this.run.comparison?.values.get(id)?.ratio;
    const parts = [this.rangeOf(id), ratio !== undefined && formatRatio(ratio)];
    return parts.filter(Boolean).join(' · ') || undefined;
  }

  /** The inspector's rows for a value, with its charts. None if the run does not have it. */
  rowsOf(id: ValueId): DetailRow[] {
    const { trace, comparison } = this.run;
    const observation = trace.observations.get(id);
    if (!observation) return [];
    const { shape, pass, passes } = observation;
    const compared = comparison?.values.get(id);
    const { name } = trace.model.values[id];
    const { version } = this;
    // A sequence has its features last.
    const channelAxis = shape.length === 2 || shape.length === 3 ? shape.length - 1 : undefined;
    const factsOf = (form: RunForm, label: string, elementType?: ElementType): TensorFacts =>
      factsOfLayout({ value: id, form, version }, label, { name, elementType, shape, channelAxis });
    const forms = [factsOf('run', 'Value', observation.elementType)];
    const rows: DetailRow[] = [{ label: 'Type', value: forms[0].type }];
    if (passes > 1) {
      const remark = `Computed ${formatCount(passes)} times. This is pass ${formatCount(pass)}, the first with ${observation.nans > 0 ? 'a NaN' : 'the largest magnitude'}.`;
      rows.push({ remark });
    }
    if (compared) {
      const { value: other, observation: theirs } = compared.theirs;
      rows.push({ label: 'Signal to noise', value: formatRatio(compared.ratio) });
      if (other.name !== name) rows.push({ label: 'Compared with', value: labelOf(other.name) });
      forms.push(
        factsOf('reference', 'Reference', theirs.elementType),
        factsOf('difference', 'Difference', 'float64'),
      );
    }
    return [...rows, { tensor: { forms, isBrief: false } }];
  }

  private finding(text: string, operation: OperationId = NONE): RunFinding {
    const element = { kind: 'operation', id: operation } as const;
    const place = operation === NONE ? undefined : entryOf(this.hierarchy, element);
    // A figure stays on one line with its unit.
    return { text: printable(text).replaceAll(' dB', '\u00a0dB'), place };
  }

  private *compute(id: ValueId, form: RunForm): Job<Tensor> {
    const { trace, comparison } = this.run;
    if (form === 'run') return (yield* trace.tensorsOf([id]))[0];
    const compared = comparison?.values.get(id);
    if (!comparison || !compared) throw new InputError('it has no counterpart');
    const { ours, theirs, alignment } = compared;
    if (form === 'reference') {
      const [tensor] = yield* comparison.reference.tensorsOf([theirs.value.id]);
      return { ...aligned(tensor, alignment), shape: ours.observation.shape };
    }
    const got = scaledTensor(yield* subJob(this.tensor(id, 'run'), 0, 0.5), ours.scaling);
    const wanted = scaledTensor(
      yield* subJob(this.tensor(id, 'reference'), 0.5, 1),
      theirs.scaling,
    );
    const read: Tensor['read'] = (start, count) => {
      const [a, b] = [got, wanted].map((tensor) => realsOf(tensor, tensor.read(start, count)));
      return a.map((number, i) => (number === b[i] ? 0 : number - b[i]));
    };
    return { ...got, elementType: 'float64', read };
  }
}
