// Figures as Markdown.
import { formatCount } from '../../electron/contract/wording';
import type { Figures } from './trials';

export const time = (ms: number) => `${ms < 10 ? ms.toFixed(1) : formatCount(Math.round(ms))} ms`;

export const times = (factor: number) => (Number.isFinite(factor) ? `${factor.toFixed(2)}×` : '');

export const speed = (bytes: number, ms: number) =>
  `${formatCount(Math.round(bytes / ms / 1000))} MB/s`;

/** One figure, or why there is none. */
export function cell(figures: Figures | undefined, key: string, format: (value: number) => string) {
  return figures ? String(figures.failure ?? format(figures[key])) : '';
}

export function table(title: string, headings: string[], rows: string[][], target?: string) {
  if (rows.length === 0) return '';
  const widths = headings.map((_, i) =>
    Math.max(...[headings, ...rows].map((row) => row[i].length)),
  );
  const rule = widths.map((width, i) => '-'.repeat(width - 1) + (i === 0 ? '-' : ':'));
  const pad = (cell: string, i: number) =>
    i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]);
  const lines = [headings, rule, ...rows].map((row) => `| ${row.map(pad).join(' | ')} |`);
  return [`## ${title}`, '', ...lines, ...(target ? ['', `Target: ${target}.`] : [])].join('\n');
}
