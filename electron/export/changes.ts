import { AFTER, BEFORE, both } from '../analysis/diff/both';
import type { Comparison } from '../analysis/diff/comparison';
import { contrastsOf, sourceText } from '../analysis/diff/contrasts';
import { byError } from '../analysis/diff/weight-errors';
import { nameOfLayer, typesOfWeights } from '../analysis/diff/wording';
import { operationLabel } from '../model/model';
import { csvTable, type Cell } from './csv';

const MAX_ITEMS = 256;
const HEADINGS = ['Change', 'Name', 'Operator', 'What', 'Before', 'After'];
const FIGURES = [
  'Elements changed',
  'Largest difference',
  'Cosine',
  'Signal to noise (dB)',
  'Layer',
];

/** A row for each difference. */
export function changesAsCsv(comparison: Comparison): string {
  const { unpaired, edits, pairing, weights } = comparison;
  const rows: Cell[][] = [[...HEADINGS, ...FIGURES]];
  for (const { title, rows: facts } of comparison.summary) {
    for (const { label, before, after } of facts.filter(({ counts }) => counts)) {
      const change = before === null ? 'added' : after === null ? 'removed' : 'changed';
      rows.push([change, label, undefined, title, before, after]);
    }
  }
  for (const [side, change] of [
    [AFTER, 'added'],
    [BEFORE, 'removed'],
  ] as const) {
    for (const each of unpaired[side])
      rows.push([change, operationLabel(each), each.operator.name]);
    for (const { name } of weights.loose[side]) rows.push([change, name, undefined, 'weight']);
  }
  for (const edit of edits) {
    const operation = edit.operations[AFTER];
    const subject = ['changed', operationLabel(operation), operation.operator.name];
    for (const { name, texts } of contrastsOf(pairing, edit, MAX_ITEMS)) {
      rows.push([...subject, name, ...texts]);
    }
  }
  for (const ends of comparison.redirected) {
    const sources = both((side) => sourceText(pairing, side, ends[side]));
    rows.push(['changed', ends[AFTER].name, undefined, 'output from', ...sources]);
  }
  for (const pair of comparison.changedWeights.toSorted(byError)) {
    const { changed, largest, cosine, signalToNoise } = pair.distance ?? {};
    const subject = ['changed', pair.values[AFTER].name, pair.readers[AFTER]?.operator.name];
    rows.push([
      ...subject,
      'weight',
      ...typesOfWeights(pair),
      changed,
      largest,
      cosine,
      signalToNoise,
      nameOfLayer(pairing, pair),
    ]);
  }
  for (const omission of comparison.omissions)
    rows.push(['not compared', undefined, undefined, omission]);
  return csvTable(rows);
}
