import type { Kept } from '../../../contract/outputs-api';
import { formatTensorValues } from '../../../model/tensor/format-values';
import type { Tensor } from '../../../model/tensor/tensor';
import type { WeightDraft } from '../../onnx/write';
import type { ConstantKey, Needs } from './needs';
import { keptTensor, madeUpTensor } from './tensors';

/** Keeps or replaces each constant, and records every value of the model that stays. */
export class ConstantWriter {
  private readonly record = new Map<string, Set<string>>();
  private seed = 0;

  constructor(private readonly needs: Needs) {}

  get kept(): Kept[] {
    const uses = [...this.record].map(([use, values]) => ({ use, values: [...values] }));
    return uses.sort((a, b) => a.use.localeCompare(b.use, 'en'));
  }

  noteKept(use: string, value: string): void {
    this.record.set(use, (this.record.get(use) ?? new Set<string>()).add(value));
  }

  /** A sparse tensor that is kept is written in full. */
  staysSparse(key: ConstantKey, { isSparse = false }: Tensor): boolean {
    return isSparse && !this.needs.kept.has(key);
  }

  nextSeed(): number {
    return ++this.seed;
  }

  tensor(key: ConstantKey, tensor: Tensor): WeightDraft {
    const use = this.needs.kept.get(key);
    if (use === undefined) return madeUpTensor(tensor, this.nextSeed(), this.needs.fills.get(key));
    const draft = keptTensor(tensor);
    this.noteKept(use, formatTensorValues(tensor, Infinity));
    return draft;
  }
}

/** Numbered names. Within a kind, what is the same gets the same one. */
export class Aliases {
  private readonly byKind = new Map<string, Map<unknown, string>>();

  of(kind: string, original: unknown): string {
    const aliases = this.byKind.get(kind) ?? new Map<unknown, string>();
    const alias = aliases.get(original) ?? `${kind}_${aliases.size + 1}`;
    this.byKind.set(kind, aliases.set(original, alias));
    return alias;
  }
}
