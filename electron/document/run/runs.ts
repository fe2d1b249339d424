import type { RunApi, RunRequest } from '../../contract/run-api';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { mapJob, waitFor, type Job } from '../../model/job';
import { memoizeJob } from '../../model/memoize';
import type { Changes } from '../changes';
import type { Named } from './perform';
import type { RunView } from './view';

/** The runs of one model. Their code is loaded only when one is asked for. */
export class Runs {
  /** `(yield* runs.of(request)).run.trace.tensorsOf(ids)` gives the elements of any values. */
  readonly of = memoizeJob((request: RunRequest) => this.perform(request));

  constructor(
    private readonly hierarchy: Hierarchy,
    private readonly subject: Named,
    private readonly changes?: Changes,
  ) {}

  /** `shown` is the context's run. */
  api(shown: RunView | undefined): RunApi {
    const { subject, changes } = this;
    const none = { total: 0, rows: [] };
    return {
      roleOf: (file) =>
        mapJob(waitFor(import('./files')), ({ roleOf }) => roleOf(subject.model, file)),
      *plan(request) {
        const loading = Promise.all([import('./perform'), import('./tables')]);
        const [{ planRun }, { planOf }] = yield* waitFor(loading);
        const { feed } = yield* planRun(subject, request, changes);
        return planOf(subject.model, feed?.inputs ?? new Map());
      },
      report: (request) => mapJob(this.of(request), (view) => view.report()),
      values: (query, range) => shown?.table.rows(query, range) ?? none,
      drops: (sorting, range) => shown?.drops(sorting, range) ?? none,
    };
  }

  private *perform(request: RunRequest): Job<RunView> {
    const loading = Promise.all([import('./perform'), import('./view')]);
    const [{ performRun }, { RunView }] = yield* waitFor(loading);
    const run = yield* performRun(this.subject, request, this.changes);
    return new RunView(run, this.hierarchy, request.version);
  }
}
