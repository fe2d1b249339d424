import type { Paths } from '../paths';
import { typedName } from '../outputs/listing';
import type { Inference } from '../../model/typing';
import { leafCount, leafElement } from '../../model/leaves';
import type { Report, ReportFormat } from '../../contract/reports-api';
import type { ElementRef } from '../../contract/element';
import { isInferred } from '../../analysis/types';
import type { ReportsApi } from '../../contract/reports-api';
import { toJson, formatTable } from '../../export/text';
import { checkLimit } from '../../io/limits';
import type { Assumptions } from '../../contract/assumptions';
import { atFunction, graphsRunFrom } from '../../model/entry-points';
import { mapJob } from '../../model/job';
import type { Results, Analyses } from '../analyses';
import { listingAsCsv, listed } from '../outputs/listing';
import { blocksReport } from './blocks';
import { checkReport } from './check';
import { fullCostReport } from './cost';

import { profileReport } from './profile';

import { summaryReport } from './summary';
import { tensorsReport } from './tensors';

export function reportsApi(analyses: Analyses, results: Results): ReportsApi {
  const { paths } = results;
  return {
    summary: (format, withMetadata) => summaryReport(analyses, format, withMetadata),
    search: (format, text) => searchReport(results, format, text),
    paths: (format, elements) => pathsReport(paths, format, elements),
    blocks: (format, sizes) =>
      mapJob(analyses.inference(sizes), (typing) => blocksReport(paths, typing, format)),
    tensors: (format, choice) => tensorsReport(paths, format, choice),
    *shapes(format, sizes) {
      checkLimit('listedRows', analyses.model.values.length);
      return shapesReport(paths, sizes, yield* analyses.inference(sizes), format);
    },
    cost: (format, sizes, top) =>
      mapJob(analyses.cost(sizes), (cost) => fullCostReport(paths, cost, format, top)),
    checks: (format, options, isStrict) => checkReport(analyses, format, options, isStrict),
    profile: (format, attachment, top) => profileReport(analyses, format, attachment, top),
    run: (format, request, top) =>
      mapJob(analyses.runs.of(request), (view) => view.describe(paths, format, top)),
  };
}

function searchReport(
  { search, doubtAbout, paths, inferred }: Results,
  format: ReportFormat,
  text: string,
): Report {
  const found = search({ text });
  checkLimit('listedRows', found.length);
  const hits = found.map((each) => listed(paths, each, inferred));
  if (format === 'json') return { text: toJson(hits) };
  const remark = hits.length === 0 ? 'Nothing matches.' : doubtAbout({ text });
  const messages = remark ? [remark] : [];
  if (format === 'csv') return { text: listingAsCsv(hits), messages };
  const rows = hits.map(({ operator, kind, path, type }) => [
    operator ?? `(${kind})`,
    path,
    type ?? '',
  ]);
  return { text: formatTable(rows), messages };
}

function pathsReport(paths: Paths, format: ReportFormat, chosen?: readonly ElementRef[]): Report {
  const { model } = paths.hierarchy;
  checkLimit('listedRows', chosen?.length ?? leafCount(model));
  const elements =
    chosen ?? Array.from({ length: leafCount(model) }, (_, id) => leafElement(model, id));
  const rows = elements.map((element) => ({
    path: paths.textOf(element),
    operator: element.kind === 'operation' ? model.operations[element.id].operator.name : null,
    components: paths.foreign?.componentsOf(element) ?? null,
    handles: paths.handlesOf(element),
  }));
  if (format === 'json') return { text: toJson(rows) };
  const hasHandles = rows.some(({ handles }) => handles.length > 0);
  // The path comes last, since it is the one column that may be of any length.
  const cells = rows.map(({ operator, handles, path }) => [
    operator ?? '-',
    ...(hasHandles ? [handles.join(',') || '-'] : []),
    path,
  ]);
  return { text: formatTable(cells) };
}

function shapesReport(
  paths: Paths,
  sizes: Assumptions,
  inference: Inference,
  format: ReportFormat,
): Report {
  const model = atFunction(paths.hierarchy.model, sizes.function);
  const graphs =
    sizes.function === undefined ? model.graphs : graphsRunFrom(model, model.mainGraph);
  const isListed = new Set(graphs.map(({ id }) => id));
  const values = model.values
    .filter(({ graph }) => isListed.has(graph))
    .sort((a, b) => a.graph - b.graph);
  const rows = values.map(({ id, name, type: stored }) => {
    const best = inference.typeOf(id);
    const { type, ...named } = typedName(name, best);
    const path = paths.textOf({ kind: 'value', id });
    return { ...named, inferred: isInferred(stored, best), type, path };
  });
  const cells = (): string[][] =>
    rows.map(({ name, path, type, inferred }, i) => [
      values[i].graph === model.mainGraph ? name : path,
      type,
      inferred ? 'inferred' : '',
    ]);
  const conflicts = inference.conflicts.filter(({ operation }) =>
    isListed.has(model.operations[operation].graph),
  );
  const messages = conflicts.map(({ operation: id, message }) => {
    const path = paths.textOf({ kind: 'operation', id });
    return `conflict: ${model.operations[id].operator.name} at ${path}: ${message}`;
  });
  const text = format === 'json' ? toJson(rows) : formatTable(cells());
  return { text, messages, hasFindings: messages.length > 0 };
}
