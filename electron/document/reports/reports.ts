import type { ReportsApi } from '../../contract/reports-api';
import { toJson, formatTable } from '../../export/text';
import { checkLimit } from '../../io/limits';
import { mapJob } from '../../model/job';
import type { Results, Analyses } from '../analyses';
import { listingAsCsv, listed } from '../outputs/listing';
import { checkReport } from './check';
import { fullCostReport } from './cost';
import { pathsReport } from './paths';
import { profileReport } from './profile';
import { shapesReport } from './shapes';
import { summaryReport } from './summary';
import { tensorsReport } from './tensors';

export function reportsApi(analyses: Analyses, results: Results): ReportsApi {
  const { paths } = results;
  return {
    summary: (format, withMetadata) => summaryReport(analyses, format, withMetadata),
    search(format, text) {
      const found = results.search({ text });
      checkLimit('listedRows', found.length);
      const hits = found.map((each) => listed(paths, each, results.inferred));
      if (format === 'json') return { text: toJson(hits) };
      const messages = hits.length === 0 ? ['Nothing matches.'] : [];
      if (format === 'csv') return { text: listingAsCsv(hits), messages };
      const rows = hits.map(({ operator, kind, path, type }) => [
        operator ?? `(${kind})`,
        path,
        type ?? '',
      ]);
      return { text: formatTable(rows), messages };
    },
    paths: (format, elements) => pathsReport(paths, format, elements),
    tensors: (format, choice) => tensorsReport(paths, format, choice),
    *shapes(format, sizes) {
      checkLimit('listedRows', analyses.model.values.length);
      return shapesReport(paths, yield* analyses.inference(sizes), format);
    },
    cost: (format, sizes, top) =>
      mapJob(analyses.cost(sizes), (cost) => fullCostReport(paths, cost, format, top)),
    checks: (format, options, isStrict) => checkReport(analyses, format, options, isStrict),
    profile: (format, attachment, top) => profileReport(analyses, format, attachment, top),
  };
}
