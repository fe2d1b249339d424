import type { Wire } from './nodes';
import type { Step } from './step';

/** Adds an operation's nodes, and returns its results in the order of the row's `outputs`. */
export type Rule = (step: Step) => Wire | readonly Wire[];

/** A row of resources/paddle-to-onnx.yaml. docs/convert.md explains its keys. */
export interface Row {
  readonly paddle?: readonly string[];
  readonly pir?: readonly string[];
  readonly inputs?: readonly string[];
  readonly outputs?: readonly string[];
  readonly aliases?: Readonly<Partial<Record<string, readonly string[]>>>;
  readonly since?: number;
  readonly drop?: true;
  readonly refuse?: string;
  readonly function?: Rule;
  readonly onnx?: string;
  readonly attributes?: Readonly<Record<string, AttributeRow>>;
}

interface AttributeRow {
  readonly from: string;
  readonly type: 'int' | 'float' | 'ints' | 'string';
  readonly default?: number;
}

/** An operation that has no exact counterpart. The message is a clause that says why. */
export class Unconvertible extends Error {}

export function refuse(reason: string): never {
  throw new Unconvertible(reason);
}
