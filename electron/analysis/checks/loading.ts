// Reports what Python would call if it loaded the model's pickles.
import { counted, listFirst } from '../../contract/wording';
import type { Job } from '../../model/job';
import type { Loading } from '../../model/loading';
import { memoizeJob, memoized } from '../../model/memoize';
import type { Model } from '../../model/model';
import { findingAt, type Finding } from './finding';
import { RULES } from './rules';
import { reportViolations } from './violations';

/** Real models name a few dozen. */
const MAX_NAMES = 200;

const RUNS_NOTHING: Loading = { globals: [], failures: [], unexamined: [] };

export const loadingOf = memoized(({ examineLoading }: Model) =>
  memoizeJob(function* (): Job<Loading> {
    return examineLoading ? yield* examineLoading() : RUNS_NOTHING;
  }),
);

export function loadingFindings({ globals, failures, code = [] }: Loading): Finding[] {
  const names = globals.map(({ name }) => name);
  const others = globals.filter(({ isHarmless }) => !isHarmless).map(({ name }) => name);
  const describe = (listed: readonly string[], qualifier = ''): string =>
    `Loading it in Python would import, and could call, ${counted(listed.length, 'global')}${qualifier}: ${listFirst(listed, MAX_NAMES)}.`;

  const findings = failures.map(({ name, reason }) =>
    findingAt([], RULES['unexamined-pickle'], `“${name}” could not be examined: ${reason}.`),
  );
  if (others.length > 0) {
    const message = describe(others, ' beyond the known harmless ones');
    findings.push(findingAt([], RULES['unsafe-global'], message));
  }
  if (names.length > 0) findings.push(findingAt([], RULES['pickle-globals'], describe(names)));
  return [...findings, ...reportViolations(code)];
}
