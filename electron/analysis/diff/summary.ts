// The two models side by side: all that differs apart from operations and weights.
import { sum } from 'd3';
import type { SummaryRow, SummarySection } from '../../contract/changes-api';
import { counted, formatBytes, formatCount } from '../../contract/wording';
import { groupBy } from '../../model/group-by';
import type { Model, Declaration, Operation, PropertyGroup } from '../../model/model';
import { formatType, type ValueType } from '../../model/value-type';
import { formatFigure } from '../bounds';
import { parametersOf } from '../cost/parameters';
import { countOperators, isConstant } from '../operator-counts';
import { bytesInFile } from '../weights/stored';
import { withUnpaired, AFTER, BEFORE, both, pairBy, zip, type Both } from './both';
import { SET_APART_TITLE, contrastsOf } from './contrasts';
import type { Pairing } from './pairing';
import { pairProperties, propertyContrasts } from './properties';
import type { SetApart } from './structure';

const MAX_WHOLE_GROUP = 6;
const MAX_ITEMS = 8;

export function summarise(
  pairing: Pairing,
  fileSizes: Both<number>,
  setApart: SetApart | undefined,
): SummarySection[] {
  const models = both((side) => pairing.model(side));
  const sizes = both((side) => sizeOf(models[side], fileSizes[side]));
  const hasOperations = models.some((model) => countOperators(model).all.operations > 0);
  const labels = Object.keys(sizes[BEFORE]).filter(
    (label) => hasOperations || label !== 'Operations',
  );
  const sections = [
    {
      title: 'Size',
      rows: labels.map((label) => rowOf(label, [sizes[BEFORE][label], sizes[AFTER][label]])),
    },
    ...interfaceSections(pairing),
    ...propertySections(both((side) => models[side].properties)),
    ...graphSections(pairing),
    ...(setApart ? [setApartSection(pairing, setApart)] : []),
    ...propertySections(both((side) => [operatorsOf(models[side])])),
  ];
  return sections.filter(({ rows }) => rows.length > 0);
}

function sizeOf(model: Model, fileSize: number): Record<string, string> {
  return {
    Format: model.formatLabel,
    Operations: formatCount(countOperators(model).all.operations),
    Parameters: formatFigure(parametersOf(model).total, formatCount),
    Weights: formatBytes(sum(bytesInFile(model).values())),
    File: formatBytes(fileSize),
  };
}

/** Each row stands for all differences of its kind, and shows the first. */
function setApartSection(pairing: Pairing, { operations, edits }: SetApart): SummarySection {
  const tally = (label: string, test: (operation: Operation) => boolean): SummaryRow[] => {
    const counts = both((side) => operations[side].filter(test).length);
    const texts = both((side) => counted(counts[side], 'operation'));
    return counts.some(Boolean) ? [{ ...rowOf(label, texts), differs: true }] : [];
  };
  const contrasts = edits.flatMap((edit) =>
    contrastsOf(pairing, edit, MAX_ITEMS).map(({ name, texts }) => ({
      label: `${edit.operations[AFTER].operator.name}: ${name}`,
      texts,
    })),
  );
  const rows = [...groupBy(contrasts, ({ label }) => label)].map(([label, alike]) => ({
    ...rowOf(alike.length > 1 ? `${label} ×${formatCount(alike.length)}` : label, alike[0].texts),
    differs: true,
  }));
  return {
    title: SET_APART_TITLE,
    rows: [
      ...tally('Constants', isConstant),
      ...tally('Arithmetic on shapes and weights', (each) => !isConstant(each)),
      ...rows,
    ],
  };
}

function operatorsOf(model: Model): PropertyGroup {
  const { operators } = countOperators(model).all;
  const properties = operators.map(({ name, count }) => ({ name, value: formatCount(count) }));
  return { title: 'Operators', properties };
}

function rowOf(label: string, [before, after]: Both<string | null>): SummaryRow {
  return { label, before, after, differs: before !== after, counts: false };
}

function countedRow(label: string, texts: Both<string | null>): SummaryRow {
  const row = rowOf(label, texts);
  return { ...row, counts: row.differs };
}

/** The model's inputs and outputs in full, and of its other entry points what differs. */
function interfaceSections(pairing: Pairing): SummarySection[] {
  const isOrdered = !pairing.model(BEFORE).isCalledByName;
  const ends = [
    ['Inputs', 'inputs'],
    ['Outputs', 'outputs'],
  ] as const;
  const own = ends.map(([title, key]) => ({
    title,
    rows: [
      ...declarationRows(
        both((side) => pairing.model(side)[key]),
        isOrdered,
      ),
      ...(key === 'inputs' ? overridableRows(pairing) : []),
    ],
  }));
  const others = pairing.graphs.all.flatMap((ids) => {
    const graphs = both((side) => pairing.model(side).graphs[ids[side]]);
    const names = both((side) => graphs[side].entryName ?? null);
    const renaming = { title: 'Entry points', rows: [countedRow('Name', names)] };
    if (!names[BEFORE] || !names[AFTER]) return [];
    if (both((side) => ids[side] === pairing.model(side).mainGraph).includes(true)) return renaming;
    return [
      renaming,
      ...ends.map(([title, key]) => ({
        title: `${title} of ${names[AFTER]}`,
        rows: declarationRows(
          both((side) => graphs[side][key].flatMap((id) => pairing.model(side).values[id] ?? [])),
          isOrdered,
        ),
      })),
    ];
  });
  return [
    ...own,
    ...others.map(({ title, rows }) => ({ title, rows: rows.filter(({ counts }) => counts) })),
  ];
}

/** Callers may pass their own values for some weights, as they could not for a constant. */
function overridableRows(pairing: Pairing): SummaryRow[] {
  const names = both((side) => {
    const { graphs, mainGraph, values } = pairing.model(side);
    const weights = graphs[mainGraph].weights.map((id) => values[id]);
    return weights.filter(({ isOverridable }) => isOverridable).map(({ name }) => name);
  });
  const texts = both((side) => names[side].sort().join(', ') || null);
  return [countedRow('Weights that callers may override', texts)].filter(({ counts }) => counts);
}

/** Callers depend on names, types and, where they may pass by position, the order. */
function declarationRows(declared: Both<readonly Declaration[]>, isOrdered: boolean): SummaryRow[] {
  const { pairs, rest } = pairBy(declared, callersName);
  const areRenamed = rest[BEFORE].length === rest[AFTER].length;
  const ends = areRenamed ? [...pairs, ...zip(rest)] : withUnpaired({ pairs, rest }, undefined);
  const rows = ends.map((end) => {
    const names = new Set(end.flatMap((each) => each?.name ?? []));
    const row = rowOf(
      [...names].join(' → '),
      both((side) => (end[side] ? formatType(end[side].type, 'short') : null)),
    );
    const [before, after] = end;
    const counts =
      !before ||
      !after ||
      callersName(before) !== callersName(after) ||
      withoutSymbols(before.type) !== withoutSymbols(after.type);
    return { ...row, differs: row.differs || counts, counts };
  });
  const order = countedRow(
    'Order',
    both((side) => declared[side].map(callersName).join(', ')),
  );
  const isReordered = isOrdered && order.differs && rest.every(({ length }) => length === 0);
  return isReordered ? [...rows, order] : rows;
}

/** A value without a name is shown by its index, as `#7`, which no caller uses. */
function callersName({ name }: Declaration): string {
  return /^#\d+$/.test(name) ? '' : name;
}

function withoutSymbols(type: ValueType | undefined): string {
  if (type?.kind !== 'tensor') return formatType(type);
  const shape = type.shape?.map((size) => (typeof size === 'string' ? null : size));
  return formatType({ ...type, shape });
}

/** Lists the changed properties, and all of a short group that counts, such as the opsets. */
function propertySections(groups: Both<readonly PropertyGroup[]>): SummarySection[] {
  return [...groupBy(pairProperties(groups), ({ title }) => title)].map(([title, pairs]) => {
    const isWhole = pairs.length <= MAX_WHOLE_GROUP && pairs.every(({ isBinding }) => isBinding);
    const rows = pairs.map(({ name, texts, isBinding }) =>
      (isBinding ? countedRow : rowOf)(name, texts),
    );
    return { title, rows: rows.filter(({ differs }) => differs || isWhole) };
  });
}

/** The binding properties of graphs, of the containers that hold them, and of their inputs. */
function graphSections(pairing: Pairing): SummarySection[] {
  const section = (name: string, groups: Both<readonly PropertyGroup[]>): SummarySection => ({
    title: `Properties of ${name}`,
    rows: propertyContrasts(groups).map(({ name, texts }) => countedRow(name, texts)),
  });
  const ofGraphs = pairing.graphs.all.map((ids) => {
    const groups = both((side) => {
      const { graphs, containers } = pairing.model(side);
      const { parent, properties } = graphs[ids[side]];
      return [
        ...properties,
        ...(parent.kind === 'container' ? containers[parent.id].properties : []),
      ];
    });
    const { entryName, name } = pairing.model(AFTER).graphs[ids[AFTER]];
    return section(entryName ?? name, groups);
  });
  const ofInputs = pairing.inputs.all.map((ids) => {
    const values = both((side) => pairing.model(side).values[ids[side]]);
    return section(
      values[AFTER].name,
      both((side) => values[side].properties),
    );
  });
  return [...ofGraphs, ...ofInputs];
}
