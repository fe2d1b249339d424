// The tables of the suite "models".
import { formatBytes, formatCount } from '../../electron/contract/wording';
import { GROWING, WEIGHTED } from './models';
import { table, time, times } from './table';
import type { Figures } from './trials';

/** By the model's name, then by case. */
export type Results = Record<string, Record<string, Figures>>;

/** Each column is a title, the case and the figure that it shows, and how that is written. */
const TABLES = {
  'The first picture': [
    ['Operations', 'first', 'operations', formatCount],
    ['Boxes', 'first', 'boxes', formatCount],
    ['Start', 'first', 'start', time],
    ['Read', 'first', 'read', time],
    ['Group', 'first', 'group', time],
    ['Layout', 'first', 'layout', time],
    ['Transfer', 'first', 'transfer', time],
    ['Total', 'first', 'total', time],
    ['Memory', 'first', 'memory', formatBytes],
    ['protobufjs', 'protobufjs', 'total', time],
    ['Its memory', 'protobufjs', 'memory', formatBytes],
  ],
  'Every operation': [
    ['Expanded boxes', 'expanded', 'boxes', formatCount],
    ['Layout', 'expanded', 'layout', time],
    ['Transfer', 'expanded', 'transfer', time],
    ['Total', 'expanded', 'total', time],
    ['Memory', 'expanded', 'memory', formatBytes],
    ['Flat boxes', 'flat', 'boxes', formatCount],
    ['Flat layout', 'flat', 'layout', time],
    ['dagre', 'dagre', 'layout', time],
  ],
  'In the window': [
    ['Open', 'window', 'open', time],
    ['Memory', 'window', 'memory', formatBytes],
    ['Zoom frame', 'window', 'firstFrame', time],
    ['Expand All', 'window', 'expand', time],
    ['Memory then', 'window', 'expandedMemory', formatBytes],
    ['Zoom frame then', 'window', 'frame', time],
    ['Slowest frame', 'window', 'slowestFrame', time],
  ],
};

const LEGEND = `Start is loading the engine, which the app does ahead of need, so Total leaves it out.
Memory is a process's peak above its idle size; in the window, the sum of all processes' peaks.
protobufjs only decodes the file. dagre lays out the same boxes and edges as Flat layout.`;

export function report(results: Results) {
  const tables = Object.entries(TABLES).map(([title, columns]) => {
    const rows = Object.entries(results)
      .filter(([, cases]) => columns.some(([, name]) => cases[name]))
      .map(([model, cases]) => [model, ...cells(columns, cases)]);
    return table(title, ['Model', ...columns.map(([heading]) => heading)], rows);
  });
  return [...tables, growth(results), LEGEND].filter(Boolean).join('\n\n');
}

/** A failure is spelled out once, in the first column of its case. */
function cells(columns, cases) {
  return columns.map(([, name, key, format], i) => {
    const figures = cases[name];
    if (figures?.failure) return columns[i - 1]?.[1] === name ? '' : figures.failure;
    return figures ? format(figures[key]) : '';
  });
}

function growth(results: Results) {
  const pairs = [GROWING.slice(0, 2), GROWING.slice(1), WEIGHTED];
  const rows = pairs.flatMap(([from, to]) => {
    const [before, after] = [results[from.name], results[to.name]];
    if (!before || !after) return [];
    const ratio = (name: string, key: string) => times(after[name]?.[key] / before[name]?.[key]);
    const ratios = ['first', 'expanded'].flatMap((name) => [
      ratio(name, 'total'),
      ratio(name, 'memory'),
    ]);
    return [[`${from.name} → ${to.name}`, ...ratios]];
  });
  return table('Growth', ['Step', 'First picture', 'Memory', 'Expanded', 'Memory'], rows);
}
