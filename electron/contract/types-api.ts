import type { Assumptions } from './assumptions';
import type { Job } from './job';
import type { Entry } from './lists';

export interface OpenInput {
  readonly name: string;
  /** The shape that holds now. */
  readonly assumed: string;
  /** The file's own, where the one that was set could not be passed to the model as it is. */
  readonly overruled?: string;
}

export interface TypeConflict extends Entry {
  readonly message: string;
}

/** A model with a KV cache first reads a prompt, and then makes one token at a time. */
export const PHASES = ['prefill', 'decode'] as const;
export type Phase = (typeof PHASES)[number];

/** The symbols for the tokens that are in the cache, those that a run adds, and both together. */
export interface LengthSymbols {
  readonly past?: string;
  readonly new?: string;
  readonly total?: string;
}

export interface Preset {
  readonly phase: Phase;
  /** For prefill the new tokens, and for decode those in the cache. */
  readonly tokens: number;
  readonly maxTokens: number;
}

/** What can be assumed of a function. */
export interface OpenNames {
  readonly inputs: readonly string[];
  readonly symbols: readonly string[];
  readonly presets: readonly Preset[];
}

/** An entry point of the model. */
export interface FunctionChoice {
  readonly name: string;
  readonly graph: number;
}

export interface TypesReport {
  /** The main one first. */
  readonly functions: readonly FunctionChoice[];
  readonly presets: readonly Preset[];
  /** The one that the sizes amount to. */
  readonly preset?: Pick<Preset, 'phase' | 'tokens'>;
  readonly lengths: LengthSymbols;
  /** The inputs whose sizes a user can set. */
  readonly inputs: readonly OpenInput[];
  readonly symbols: readonly string[];
  /** Counts of the operations' results: all, those whose shape is known in full, and the inferred. */
  readonly results: number;
  readonly known: number;
  readonly inferred: number;
  /** The first ones, in running order. */
  readonly conflicts: readonly TypeConflict[];
  readonly conflictCount: number;
}

export interface TypesApi {
  /** The main one first. With a graph, only those that run it. */
  functions(graph?: number): FunctionChoice[];
  openSizes(functionName?: string): OpenNames;
  withPreset(given: Assumptions, phase: Phase, tokens: number): Assumptions;
  report(assumptions: Assumptions): Job<TypesReport>;
}
