import type { Wire } from './nodes';
import type { Step } from './step';

/** In the order of the row's `outputs`. One that is undefined has no counterpart. */
export type Results = readonly (Wire | undefined)[];

/** Adds an operation's nodes, and returns its results. */
export type Rule = (step: Step) => Wire | Results;

/** A row of resources/paddle-to-onnx.yaml. docs/convert.md explains its keys. */
export interface Row {
  readonly paddle?: readonly string[];
  readonly pir?: readonly string[];
  readonly inputs?: readonly string[];
  readonly outputs?: readonly string[];
  readonly aliases?: Readonly<Partial<Record<string, readonly string[]>>>;
  readonly ignores?: readonly string[];
  readonly since?: number;
  readonly drop?: true;
  readonly refuse?: string;
  readonly function?: Rule;
  readonly onnx?: string;
  readonly attributes?: Readonly<Record<string, AttributeRow>>;
}

export interface AttributeRow {
  readonly from: string;
  readonly type: 'int' | 'float' | 'ints' | 'string';
  readonly default?: number;
}

/** `X` for the table's list `X...`, and for its member `X[1]` in a program. */
export function bareSlot(slot: string): string {
  return slot.replace(/(\[\d+\]|\.\.\.)$/, '');
}

/** An operation that has no exact counterpart. The message is a clause that says why. */
export class Unconvertible extends Error {}

export function refuse(reason: string): never {
  throw new Unconvertible(reason);
}
