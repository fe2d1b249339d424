// The two models side by side, before any operation is looked at.
import type { SummaryRow, SummarySection } from '../../contract/changes-api';
import { formatBytes, formatCount } from '../../contract/wording';
import type { Declaration, Model, Property } from '../../model/model';
import { formatType, type ValueType } from '../../model/value-type';
import { countOperators, isListed } from '../census';
import { bytesInFile } from '../weights/stored';
import { AFTER, BEFORE, both, pairBy, zip, type Both } from './both';

export function summarise(models: Both<Model>, fileSizes: Both<number>): SummarySection[] {
  const listed = both((side) => models[side].operations.filter(isListed));
  const weightBytes = both((side) =>
    [...bytesInFile(models[side]).values()].reduce<number>((sum, bytes) => sum + (bytes ?? 0), 0),
  );
  const operators = both((side) =>
    countOperators({ operations: listed[side] }).map(({ name, count }) => ({
      name,
      value: formatCount(count),
    })),
  );
  const sections = [
    {
      title: 'Size',
      rows: [
        rowOf('Format', [models[BEFORE].formatLabel, models[AFTER].formatLabel]),
        ...(listed.flat().length > 0
          ? [
              rowOf(
                'Operations',
                both((side) => formatCount(listed[side].length)),
              ),
            ]
          : []),
        rowOf('Weights', [formatBytes(weightBytes[BEFORE]), formatBytes(weightBytes[AFTER])]),
        rowOf('File', [formatBytes(fileSizes[BEFORE]), formatBytes(fileSizes[AFTER])]),
      ],
    },
    { title: 'Inputs', rows: declarationRows([models[BEFORE].inputs, models[AFTER].inputs]) },
    { title: 'Outputs', rows: declarationRows([models[BEFORE].outputs, models[AFTER].outputs]) },
    ...propertySections(models),
    { title: 'Operators', rows: propertyRows(operators).filter(({ differs }) => differs) },
  ];
  return sections.filter(({ rows }) => rows.length > 0);
}

function rowOf(label: string, [before, after]: Both<string | null>): SummaryRow {
  return { label, before, after, differs: before !== after, counts: false };
}

/** Another name alone is shown, and does not count. */
function declarationRows(declared: Both<readonly Declaration[]>): SummaryRow[] {
  const { pairs, rest } = pairBy(declared, ({ name }) => name);
  const areRenamed = rest[BEFORE].length === rest[AFTER].length;
  const ends: Both<Declaration | undefined>[] = areRenamed
    ? [...pairs, ...zip(rest)]
    : [
        ...pairs,
        ...rest[BEFORE].map((each) => [each, undefined] as const),
        ...rest[AFTER].map((each) => [undefined, each] as const),
      ];
  return ends.map((end) => {
    const names = new Set(end.flatMap((each) => each?.name ?? []));
    const row = rowOf(
      [...names].join(' → '),
      both((side) => (end[side] ? formatType(end[side].type, 'short') : null)),
    );
    const [before, after] = end;
    const counts = !before || !after || withoutSymbols(before.type) !== withoutSymbols(after.type);
    return { ...row, differs: row.differs || names.size > 1, counts };
  });
}

function withoutSymbols(type: ValueType | undefined): string {
  if (type?.kind !== 'tensor') return formatType(type);
  const shape = type.shape?.map((size) => (typeof size === 'string' ? null : size));
  return formatType({ ...type, shape });
}

/** Those that bear on the results are shown whole, and of the others what differs. */
function propertySections(models: Both<Model>): SummarySection[] {
  const groups = models.flatMap(({ properties }) => properties);
  return [...new Set(groups.map(({ title }) => title))].map((title) => {
    const rows = propertyRows(
      both((side) =>
        models[side].properties.flatMap((group) => (group.title === title ? group.properties : [])),
      ),
    );
    const isBinding = groups.some((group) => group.title === title && group.isBinding);
    return isBinding
      ? { title, rows: rows.map((row) => ({ ...row, counts: row.differs })) }
      : { title, rows: rows.filter(({ differs }) => differs) };
  });
}

function propertyRows(properties: Both<readonly Property[]>): SummaryRow[] {
  const { pairs, rest } = pairBy(properties, ({ name }) => name);
  return [
    ...pairs.map(([before, after]) => rowOf(before.name, [before.value, after.value])),
    ...rest[BEFORE].map(({ name, value }) => rowOf(name, [value, null])),
    ...rest[AFTER].map(({ name, value }) => rowOf(name, [null, value])),
  ];
}
