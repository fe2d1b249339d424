import { isInferred } from '../../analysis/types';
import type { TypedName } from '../../contract/outputs-api';
import type { ReportFormat, Report } from '../../contract/reports-api';
import { toJson, formatTable } from '../../export/text';
import type { Model, Value } from '../../model/model';
import type { Inference, Conflict, Typing } from '../../model/typing';
import { typedName } from '../outputs/listing';
import type { Paths } from '../paths';

interface Row extends TypedName {
  readonly inferred: boolean;
  readonly path: string;
}

export function shapesReport(paths: Paths, inference: Inference, format: ReportFormat): Report {
  const { model } = paths.hierarchy;
  const values = model.values.toSorted((a, b) => a.graph - b.graph);
  const rows = values.map((value) => describe(paths, inference, value));
  const cells = (): string[][] =>
    rows.map(({ name, path, type, inferred }, i) => [
      values[i].graph === model.mainGraph ? name : path,
      type,
      inferred ? 'inferred' : '',
    ]);
  return {
    text: format === 'json' ? toJson(rows) : formatTable(cells()),
    messages: inference.conflicts.map((conflict) => explain(model, paths, conflict)),
    hasFindings: inference.conflicts.length > 0,
  };
}

function describe(paths: Paths, typing: Typing, value: Value): Row {
  const type = typing.typeOf(value.id);
  const { type: text, ...named } = typedName(value.name, type);
  return {
    ...named,
    inferred: isInferred(value.type, type),
    type: text,
    path: paths.textOf({ kind: 'value', id: value.id }),
  };
}

function explain(model: Model, paths: Paths, { operation, message }: Conflict): string {
  const path = paths.textOf({ kind: 'operation', id: operation });
  return `conflict: ${model.operations[operation].operator.name} at ${path}: ${message}`;
}
