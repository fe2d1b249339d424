import { maxIndex } from 'd3';
import { formatFigure, isUnknown, type Figure } from '../../analysis/bounds';
import type { CacheSize } from '../../analysis/cost/cache-size';
import type { Cost } from '../../analysis/cost/cost';
import type { Memory } from '../../analysis/cost/memory';
import type { MemoryPoint, MemoryReport } from '../../contract/measures-api';
import { formatBytes } from '../../contract/wording';
import type { Hierarchy } from '../../hierarchy/hierarchy';
import { entryOf } from '../panels/entries';

const MAX_PARTS = 1200;
const MAX_VALUES = 20;

export function memoryReport({ memory, cache }: Cost): MemoryReport {
  const { liveBytes, peak, peakStep } = memory;
  const steps = peak.amount > 0 ? liveBytes.length : 0;
  const parts = Math.min(steps, MAX_PARTS);
  const startOf = (part: number): number => Math.floor((part * steps) / parts);
  const step = Int32Array.from(
    { length: parts },
    (_, part) => startOf(part) + maxIndex(liveBytes.subarray(startOf(part), startOf(part + 1))),
  );
  return {
    peak: describeBytes(peak),
    cache: cacheFigures(cache).map(([title, figure]) => ({ title, text: describeBytes(figure) })),
    steps,
    peakStep,
    chart: { step, bytes: Float64Array.from(step, (each) => liveBytes[each]) },
  };
}

export function cacheFigures({ kind, total, perToken }: CacheSize): [title: string, Figure][] {
  if (!kind) return [];
  const all: [string, Figure] = [kind === 'tokens' ? 'KV cache' : 'States', total];
  return perToken && !isUnknown(perToken) ? [all, ['Cache per token', perToken]] : [all];
}

export function memoryPoint(hierarchy: Hierarchy, memory: Memory, step: number): MemoryPoint {
  const alive = memory.aliveAt(step);
  const live = memory.at(step);
  return {
    step,
    operation: entryOf(hierarchy, { kind: 'operation', id: memory.lifetimes.steps[step] }),
    bytes: live.amount,
    text: describeBytes(live),
    largest: alive.slice(0, MAX_VALUES).map((each) => ({
      ...entryOf(hierarchy, { kind: 'value', id: each.value }),
      note: describeBytes(each),
      share: each.amount / (live.amount || 1),
    })),
    valueCount: alive.length,
  };
}

function describeBytes(figure: Figure): string {
  return formatFigure(figure, formatBytes);
}
