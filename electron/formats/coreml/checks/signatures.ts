// The parameters of MIL's operators in each opset, as coremltools defines them.
import table from '#resources/operators/coreml-signatures.json';
import { releaseOf } from '../../../contract/targets';
import type { ElementType } from '../../../model/element-type';
import { cached } from '../../../model/memoize';
import { byOperator } from '../../../semantics/mapping';
import { MIL_TYPES } from '../program/types';

/** Lists have spaces between their items. The parameters in one key of `types` share one type. */
interface Row {
  required?: string;
  defaulted?: string;
  optional?: string;
  constant?: string;
  types?: Partial<Record<string, string>>;
}

export interface TypeGroup {
  readonly parameters: readonly string[];
  /** Undefined where any type will do. */
  readonly allowed: readonly ElementType[] | undefined;
}

export interface Signature {
  /** The first specification version that it holds for. It does until the next one. */
  readonly since: number;
  readonly required: readonly string[];
  /** Optional to the converter's callers, but the converter always writes them. */
  readonly defaulted: readonly string[];
  readonly parameters: readonly string[];
  readonly constant: readonly string[];
  readonly types: readonly TypeGroup[];
}

const ROWS = byOperator<Partial<Record<string, Row>>>(table);

/** The specification version of an opset: `CoreML7` or, in compiled programs, `ios17`. */
export function versionOfOpset(opset: string): number | undefined {
  const number = /^CoreML(\d+)$/.exec(opset)?.[1];
  // Compilers from before the systems were renumbered call iOS 26 “ios19”.
  return number ? Number(number) + 1 : releaseOf(opset.replace('ios19', 'ios26'))?.generation;
}

export function opsetOfVersion(version: number): string {
  return `CoreML${version - 1}`;
}

export function hasSignature(operator: string): boolean {
  return operator === 'const' || ROWS.has(operator);
}

/** An operator's signatures, the oldest first. */
export function signaturesOf(operator: string): readonly Signature[] {
  return ROWS.has(operator) ? parsed(operator) : [];
}

const parsed = cached((operator: string) =>
  Object.entries(ROWS.get(operator) ?? {}).map(([opset, row = {}]): Signature => {
    const { required, defaulted, optional, constant, types = {} } = row;
    return {
      since: versionOfOpset(opset) ?? 0,
      required: words(required),
      defaulted: words(defaulted),
      parameters: [required, defaulted, optional].flatMap(words),
      constant: words(constant),
      types: Object.entries(types).map(([parameters, allowed]) => ({
        parameters: words(parameters),
        allowed: allowed === 'any' ? undefined : typesNamed(words(allowed)),
      })),
    };
  }),
);

function words(list: string | undefined): string[] {
  return list?.split(' ') ?? [];
}

function typesNamed(names: readonly string[]): ElementType[] {
  return MIL_TYPES.filter(([, , text]) => names.includes(text)).map(([type]) => type);
}
