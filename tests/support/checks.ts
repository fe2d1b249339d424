import { NO_ASSUMPTIONS } from '../../electron/contract/assumptions';
import { finish } from '../../electron/model/job';

/** The findings that `check --json` prints for a document. */
export function findingsOf(document, targets: string[] = [], more = {}) {
  const options = { assumptions: NO_ASSUMPTIONS, targets, ...more };
  return JSON.parse(finish(document.api.reports.checks('json', options, false)).text);
}

/** The last step of each path that the findings of a rule have. */
export const placesOf = (findings, wanted: string) =>
  findings
    .filter(({ rule }) => rule === wanted)
    .flatMap(({ path, otherPaths }) => [path, ...otherPaths])
    .map((path) => path.split(' / ').at(-1));
