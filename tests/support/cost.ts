import { formatFigure } from '../../electron/analysis/bounds';
import { costOf, totalOf, type Measure } from '../../electron/analysis/cost/cost';
import { NO_ASSUMPTIONS } from '../../electron/contract/assumptions';
import { finish } from '../../electron/model/job';
import type { Model } from '../../electron/model/model';

/** A total as it is shown: "12", "≥ 12" or "unknown". */
export function totalText(model: Model, measure: Measure) {
  return formatFigure(totalOf(finish(costOf(model, NO_ASSUMPTIONS)), measure), String);
}
