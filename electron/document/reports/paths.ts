import type { ElementRef } from '../../contract/element';
import type { ReportFormat, Report } from '../../contract/reports-api';
import { toJson, formatTable } from '../../export/text';
import { checkLimit } from '../../io/limits';
import { leafCount, leafElement } from '../../model/leaves';
import type { Model } from '../../model/model';
import type { Paths } from '../paths';

interface Row {
  readonly path: string;
  /** Null for an element that is no operation. */
  readonly operator: string | null;
  readonly components: readonly object[] | null;
  readonly handles: readonly number[];
}

export function pathsReport(
  paths: Paths,
  format: ReportFormat,
  chosen?: readonly ElementRef[],
): Report {
  const { model } = paths.hierarchy;
  checkLimit('listedRows', chosen?.length ?? leafCount(model));
  const elements =
    chosen ?? Array.from({ length: leafCount(model) }, (_, id) => leafElement(model, id));
  const rows = elements.map((element) => describe(model, paths, element));
  return { text: format === 'json' ? toJson(rows) : asText(rows) };
}

function describe(model: Model, paths: Paths, element: ElementRef): Row {
  return {
    path: paths.textOf(element),
    operator: element.kind === 'operation' ? model.operations[element.id].operator.name : null,
    components: paths.componentsOf(element) ?? null,
    handles: paths.handlesOf(element),
  };
}

/** The path comes last, since it is the one column that may be of any length. */
function asText(rows: readonly Row[]): string {
  const hasHandles = rows.some(({ handles }) => handles.length > 0);
  return formatTable(
    rows.map(({ operator, handles, path }) => [
      operator ?? '-',
      ...(hasHandles ? [handles.join(',') || '-'] : []),
      path,
    ]),
  );
}
