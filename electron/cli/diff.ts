import { InvalidArgumentError, type Command } from 'commander';
import { BEFORE, both } from '../analysis/diff/both';
import { listChanges } from '../analysis/diff/changes';
import type { Comparison } from '../analysis/diff/comparison';
import { byError } from '../analysis/diff/weights';
import { figuresOf, typesOfWeights, verdictOf } from '../analysis/diff/wording';
import { CHANGE_SIGNS } from '../contract/changes-api';
import { formatCount, printable } from '../contract/wording';
import { compareFiles, namesOf, warningsOf, type Compared } from '../document/changes/compare';
import { changesAsCsv } from '../export/changes';
import { Hierarchy } from '../hierarchy/hierarchy';
import { causeOf } from '../io/input-error';
import { Refusal, emit, extensionOf, modelCommand, toCount, withProgress } from './command';
import type { OutputOptions } from './command';
import { diffAsJson } from './diff-json';
import { formatTable } from './table';

interface DiffOptions extends OutputOptions {
  readonly tolerance: number;
  readonly top: number;
}

const MODELS_DIFFER = 1;
const LONGEST_CELL = 60;

export function diffCommand(): Command {
  return modelCommand(
    'diff',
    'Say what changed between two models of one format; exit status 1 if anything did, or could not be compared.',
    'netloupe diff yesterday.onnx today.onnx --tolerance 1e-6',
  )
    .argument('<later>', 'the model that it became')
    .option('--tolerance <difference>', 'weights this close count as equal', toTolerance, 0)
    .option('--top <count>', 'how many rows each list shows; “-o x.csv” saves all', toCount, 40)
    .action(printDiff);
}

function toTolerance(text: string): number {
  const tolerance = text.trim() === '' ? NaN : Number(text);
  if (tolerance >= 0 && tolerance < Infinity) return tolerance;
  throw new InvalidArgumentError('Give a number, 0 or more.');
}

async function printDiff(earlier: string, later: string, options: DiffOptions): Promise<void> {
  const compared = await compareFiles([earlier, later]).catch((error: unknown) => {
    throw new Refusal(`cannot compare ${earlier} with ${later}: ${causeOf(error)}`);
  });
  const { comparison } = compared;
  comparison.tolerance = options.tolerance;
  withProgress('comparing weights', comparison.compareWeights());

  const warnings = warningsOf(compared);
  for (const warning of warnings) console.error(`warning: ${printable(warning)}`);
  if (options.json) emit(diffAsJson(comparison, warnings), options);
  else if (extensionOf(options) === 'csv') emit(changesAsCsv(comparison), options);
  else emit(asText(compared, options.top), options);
  if (!comparison.areSame) process.exitCode = MODELS_DIFFER;
}

function asText({ comparison, files }: Compared, top: number): string {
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
    formatTable([['', ...namesOf(files)], ...summary]),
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
