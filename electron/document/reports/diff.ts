import { BEFORE, both, AFTER, type Both, type SideIndex } from '../../analysis/diff/both';
import { listChanges, type Change, type SidedElement } from '../../analysis/diff/changes';
import type { Comparison } from '../../analysis/diff/comparison';
import type { Edit } from '../../analysis/diff/edits';
import { byError } from '../../analysis/diff/weight-errors';
import type { WeightPair } from '../../analysis/diff/weights';
import {
  figuresOf,
  layerOf,
  nameOfLayer,
  retypingOf,
  typesOfWeights,
  verdictOf,
} from '../../analysis/diff/wording';
import { CHANGE_SIGNS } from '../../contract/changes-api';
import type { ReportFormat, Report } from '../../contract/reports-api';
import { formatCount, printable } from '../../contract/wording';
import { changesAsCsv } from '../../export/changes';
import { formatList, formatTable, toJson } from '../../export/text';
import { Hierarchy } from '../../hierarchy/hierarchy';
import { formatAttribute, type Attribute, type AttributeValue } from '../../model/attribute';
import type { Operation } from '../../model/model';
import { formatFloat32 } from '../../model/tensor/format-values';
import { elementCount } from '../../model/tensor/tensor';
import { formatType } from '../../model/value-type';

const MAX_CELL_LENGTH = 60;
const WEIGHT_HEADINGS = ['Layer', 'Weight', 'Type', 'Changed', 'Largest', 'Cosine', 'SNR'];

interface Files {
  readonly names: Both<string>;
  readonly warnings: readonly string[];
}

export function diffReport(
  comparison: Comparison,
  { names, warnings }: Files,
  format: ReportFormat,
  top: number,
): Report {
  const print = {
    json: () => diffAsJson(comparison, warnings),
    csv: () => changesAsCsv(comparison),
    text: () => asText(comparison, names, top),
  }[format];
  const messages = warnings.map((warning) => `warning: ${warning}`);
  return { text: print(), messages, hasFindings: !comparison.areSame };
}

function asText(comparison: Comparison, names: Both<string>, top: number): string {
  const cell = (text: string | null): string =>
    text && text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH)}…` : (text ?? '–');
  const summary = comparison.summary.flatMap(({ title, rows }) => [
    [title],
    ...rows
      .slice(0, top)
      .map(({ label, before, after, differs }) => [
        `${differs ? CHANGE_SIGNS.changed : ' '} ${label}`,
        cell(before),
        cell(after),
      ]),
    ...(rows.length > top ? [[`  and ${formatCount(rows.length - top)} more`]] : []),
  ]);
  const changeRow = ({ kind, title, detail, occurrences }: Change): string[] => [
    CHANGE_SIGNS[kind],
    [title, detail].filter(Boolean).join('  '),
    formatCount(occurrences.length),
    nameAt(comparison, occurrences[0][0]),
  ];
  const sections = [
    `${printable(verdictOf(comparison).join(' '))}\n`,
    formatTable([['', ...names], ...summary]),
    formatList(['', 'Change', 'Times', 'First at'], listChanges(comparison), changeRow, top),
    weightTable(comparison, top),
  ];
  return sections.filter(Boolean).join('\n');
}

function nameAt({ models }: Comparison, { side, element }: SidedElement): string {
  return Hierarchy.of(models[side]).nameOf(element);
}

function weightTable({ pairing, changedWeights }: Comparison, top: number): string {
  const firstColumn = pairing.model(BEFORE).isWeightsOnly ? 1 : 0;
  const rowOf = (pair: WeightPair): string[] => {
    const { changed, largest, cosine, signalToNoise } = figuresOf(pair);
    const names = [nameOfLayer(pairing, pair), pair.values[BEFORE].name].slice(firstColumn);
    const types = retypingOf(pairing, pair) ?? typesOfWeights(pair)[AFTER];
    return [...names, types, changed, largest, cosine, signalToNoise];
  };
  return formatList(
    WEIGHT_HEADINGS.slice(firstColumn),
    changedWeights.toSorted(byError),
    rowOf,
    top,
  );
}

const MAX_ITEMS = 256;

/** The differences as JSON. An element that both models have goes by its name in the first. */
function diffAsJson(comparison: Comparison, warnings: readonly string[]): string {
  const { pairing, unpaired, edits, weights, setApart } = comparison;

  const nameOf = (side: SideIndex, operation: Operation): string =>
    pairing.sides[side].nameOf(operation) || operation.operator.name;
  const eachEdit = (entriesOf: (edit: Edit) => object[]): object[] =>
    edits.flatMap((edit) =>
      entriesOf(edit).map((entry) => ({ node: nameOf(BEFORE, edit.operations[BEFORE]), ...entry })),
    );
  const weightEntry = (pair: WeightPair): object => {
    const {
      values: [a, b],
      distance,
    } = pair;
    const [node, nodeInB] = both((side) => {
      const layer = layerOf(pairing, pair, side);
      return layer ? nameOf(side, layer) : null;
    });
    return {
      name: a.name,
      node,
      nodeInB,
      nameInB: b.name,
      a: formatType(a.type),
      b: formatType(b.type),
      elements: elementCount(a.tensor.shape),
      changedElements: distance?.changed ?? null,
      largestDifference: distance?.largest ?? null,
      cosine: distance?.cosine ?? null,
      signalToNoise: distance?.signalToNoise ?? null,
    };
  };
  const setApartIn = (side: SideIndex): string[] =>
    [...setApart.operations[side], ...setApart.edits.map(({ operations }) => operations[side])].map(
      (each) => nameOf(side, each),
    );
  const renamed = pairing.operations.all
    .map((pair) => both((side) => nameOf(side, pairing.operationsAt(pair)[side])))
    .filter(([a, b]) => a !== b);

  return toJson({
    same: comparison.areSame,
    complete: comparison.omissions.length === 0,
    warnings,
    related: comparison.areRelated,
    verdict: verdictOf(comparison).join(' '),
    summary: comparison.summary.flatMap(({ title, rows }) =>
      rows.map(({ label, before, after, counts }) => ({
        section: title,
        label,
        a: before,
        b: after,
        counts,
      })),
    ),
    changes: listChanges(comparison).map(({ kind, title, detail, occurrences }) => ({
      kind,
      title,
      detail,
      at: occurrences.map(([first]) => nameAt(comparison, first)),
    })),
    added: unpaired[AFTER].map((operation) => nameOf(AFTER, operation)),
    removed: unpaired[BEFORE].map((operation) => nameOf(BEFORE, operation)),
    attributes: eachEdit(({ attributes, facts }) => [
      ...attributes.map(({ name, versions: [a, b] }) => ({
        attribute: name,
        a: plain(a),
        b: plain(b),
      })),
      ...facts.map(({ name, texts: [a, b] }) => ({ attribute: `(${name})`, a, b })),
    ]),
    rewired: eachEdit(({ rewired }) =>
      rewired.map(({ positions, values: [a, b] }) => ({
        input: positions[a ? BEFORE : AFTER],
        a: a?.name ?? null,
        b: b?.name ?? null,
      })),
    ),
    types: eachEdit(({ types }) =>
      types.map(({ name, types: [a, b] }) => ({
        result: name,
        a: formatType(a),
        b: formatType(b),
      })),
    ),
    weights: comparison.changedWeights.toSorted(byError).map(weightEntry),
    addedWeights: weights.loose[AFTER].map(({ name }) => name),
    removedWeights: weights.loose[BEFORE].map(({ name }) => name),
    unreadWeights: comparison.unreadWeights.map(({ values: [{ name }], error }) => ({
      name,
      fault: error,
    })),
    setApart: {
      a: setApartIn(BEFORE),
      b: setApartIn(AFTER),
    },
    lookedThrough: comparison.lookedThrough,
    renamed: renamed.map(([a, b]) => ({ a, b })),
  });
}

/** Numbers, text and lists as they are, and the rest as the inspector shows it. */
function plain(attribute: Attribute | undefined): unknown {
  if (!attribute) return null;
  const convert = (value: AttributeValue): unknown => {
    if (Array.isArray(value)) return value.map(convert);
    if (typeof value === 'object') return formatAttribute({ name: '', value }, MAX_ITEMS);
    return typeof value === 'number' && attribute.isFloat32 ? Number(formatFloat32(value)) : value;
  };
  return convert(attribute.value);
}
