import { AFTER, BEFORE, both, type SideIndex } from '../../analysis/diff/both';
import { listChanges } from '../../analysis/diff/changes';
import type { Comparison } from '../../analysis/diff/comparison';
import type { Edit } from '../../analysis/diff/edits';
import { byError, type WeightPair } from '../../analysis/diff/weights';
import { verdictOf } from '../../analysis/diff/wording';
import { toJson } from '../../export/text';
import { Hierarchy } from '../../hierarchy/hierarchy';
import { formatAttribute, type Attribute, type AttributeValue } from '../../model/attribute';
import type { Operation } from '../../model/model';
import { formatFloat32 } from '../../model/tensor/format-values';
import { elementCount } from '../../model/tensor/tensor';
import { formatType } from '../../model/value-type';

const MOST_ITEMS = 256;

/** What both models have goes by its name in the first. */
export function diffAsJson(comparison: Comparison, warnings: readonly string[]): string {
  const { pairing, unpaired, edits, weights } = comparison;
  const hierarchies = both((side) => Hierarchy.of(comparison.models[side]));
  const nameOf = (side: SideIndex, operation: Operation): string =>
    pairing.sides[side].nameOf(operation) || operation.operator.name;
  const eachEdit = (entriesOf: (edit: Edit) => object[]): object[] =>
    edits.flatMap((edit) =>
      entriesOf(edit).map((entry) => ({ node: nameOf(BEFORE, edit.operations[BEFORE]), ...entry })),
    );
  const weightEntry = ({ values: [a, b], readers: [reader], distance }: WeightPair): object => ({
    name: a.name,
    node: reader ? nameOf(BEFORE, reader) : null,
    nameInB: b.name,
    a: formatType(a.type),
    b: formatType(b.type),
    elements: elementCount(a.tensor.shape),
    changedElements: distance?.changed ?? null,
    largestDifference: distance?.largest ?? null,
    cosine: distance?.cosine ?? null,
    signalToNoise: distance?.signalToNoise ?? null,
  });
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
      at: occurrences.map(([{ side, element }]) => hierarchies[side].nameOf(element)),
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
    weights: comparison.changedWeights.sort(byError).map(weightEntry),
    addedWeights: weights.loose[AFTER].map(({ name }) => name),
    removedWeights: weights.loose[BEFORE].map(({ name }) => name),
    unreadWeights: comparison.unreadWeights.map(({ values: [{ name }], fault }) => ({
      name,
      fault,
    })),
    lookedThrough: comparison.lookedThrough,
    renamed: renamed.map(([a, b]) => ({ a, b })),
  });
}

/** Numbers, text and lists as they are, and the rest as the inspector shows it. */
function plain(attribute: Attribute | undefined): unknown {
  if (!attribute) return null;
  const convert = (value: AttributeValue): unknown => {
    if (Array.isArray(value)) return value.map(convert);
    if (typeof value === 'object') return formatAttribute({ name: '', value }, MOST_ITEMS);
    return typeof value === 'number' && attribute.isFloat32 ? Number(formatFloat32(value)) : value;
  };
  return convert(attribute.value);
}
