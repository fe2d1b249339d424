import { BEFORE, both, type Both } from '../../analysis/diff/both';
import { listChanges } from '../../analysis/diff/changes';
import type { Comparison } from '../../analysis/diff/comparison';
import { byError } from '../../analysis/diff/weights';
import { figuresOf, typesOfWeights, verdictOf } from '../../analysis/diff/wording';
import { CHANGE_SIGNS } from '../../contract/changes-api';
import type { ReportFormat, Report } from '../../contract/reports-api';
import { formatCount, printable } from '../../contract/wording';
import { changesAsCsv } from '../../export/changes';
import { formatTable } from '../../export/text';
import { Hierarchy } from '../../hierarchy/hierarchy';
import { diffAsJson } from './diff-json';

const LONGEST_CELL = 60;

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
  const list = (head: string[], rows: string[][]): string => {
    const more = rows.length > top ? `and ${formatCount(rows.length - top)} more\n` : '';
    return rows.length > 0 ? formatTable([head, ...rows.slice(0, top)]) + more : '';
  };
  const cell = (text: string | null): string =>
    text && text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL)}…` : (text ?? '–');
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
  const sections = [
    `${printable(verdictOf(comparison).join(' '))}\n`,
    formatTable([['', ...names], ...summary]),
    list(['', 'Change', 'Times', 'First at'], changeRows(comparison)),
    list(['Weight', 'Type', 'Changed', 'Largest', 'Cosine', 'SNR'], weightRows(comparison)),
  ];
  return sections.filter(Boolean).join('\n');
}

function changeRows(comparison: Comparison): string[][] {
  const hierarchies = both((side) => Hierarchy.of(comparison.models[side]));
  return listChanges(comparison).map(({ kind, title, detail, occurrences }) => {
    const [[{ side, element }]] = occurrences;
    const what = [title, detail].filter(Boolean).join('  ');
    return [
      CHANGE_SIGNS[kind],
      what,
      formatCount(occurrences.length),
      hierarchies[side].nameOf(element),
    ];
  });
}

function weightRows({ changedWeights }: Comparison): string[][] {
  return changedWeights.sort(byError).map((pair) => {
    const { changed, largest, cosine, signalToNoise } = figuresOf(pair);
    const types = [...new Set(typesOfWeights(pair))].join(' → ');
    return [pair.values[BEFORE].name, types, changed, largest, cosine, signalToNoise];
  });
}
