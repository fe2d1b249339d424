// The parameters of operators. TorchScript passes arguments by position, and both forms leave out defaults.
import table from '#resources/operators/aten-signatures.json';
import type { Attribute, AttributeValue } from '../../model/attribute';
import { cached } from '../../model/memoize';
import { byOperator } from '../../semantics/mapping';

export interface Parameter {
  readonly name: string;
  /** `tensor`, `tensors`, `number`, `numbers`, `bool`, `text`, `dtype`, `device`, `layout` or `format`. */
  readonly type: string;
  readonly takesNone: boolean;
  readonly isRequired: boolean;
  readonly isKeywordOnly: boolean;
}

export interface Signature {
  readonly parameters: readonly Parameter[];
  /** Those that are not `None`. */
  readonly defaults: readonly Attribute[];
}

/** An argument, as far as that decides among overloads. A `value` is computed, or a stored tensor. */
export interface Passed {
  readonly name?: string;
  readonly kind: 'value' | 'list' | 'number' | 'bool' | 'text' | 'none';
}

const TEXTS = byOperator<readonly string[]>(table);

export const signaturesOf = cached(
  (operator: string) => TEXTS.get(operator)?.map(parseSignature) ?? [],
);

/** `self:tensor dim:number=0 * dtype:dtype?=`: `?` allows `None`, and a bare `=` makes that the default. */
export function parseSignature(text: string): Signature {
  const words = text.split(' ');
  const star = words.includes('*') ? words.indexOf('*') : Infinity;
  const parameters: Parameter[] = [];
  const defaults: Attribute[] = [];
  words.forEach((word, position) => {
    if (position === star) return;
    const [, name, type, optional, usual] = /^(\w+):(\w+)(\?)?(=.*)?$/.exec(word) ?? [];
    parameters.push({
      name,
      type,
      takesNone: !!optional,
      isRequired: !usual,
      isKeywordOnly: position > star,
    });
    if (usual && usual !== '=') {
      defaults.push({
        name,
        value: JSON.parse(usual.slice(1).replaceAll("'", '"')) as AttributeValue,
      });
    }
  });
  return { parameters, defaults };
}

const ACCEPTED: Partial<Record<string, readonly Passed['kind'][]>> = {
  tensor: ['value'],
  tensors: ['list', 'value'],
  number: ['number', 'bool', 'value'],
  numbers: ['list', 'value'],
  bool: ['bool', 'value'],
  text: ['text'],
  device: ['text'],
  dtype: ['number', 'value', 'text'],
  layout: ['number', 'text'],
  format: ['number', 'text'],
};

/** The overload that these arguments call, with the parameter that each is for. */
export function resolveOverload(
  signatures: readonly Signature[],
  passed: readonly Passed[],
): { signature: Signature; parameters: Parameter[] } | undefined {
  // A number may also stand for a tensor or for a list, but an overload that asks for one comes first.
  for (const isLenient of [false, true]) {
    const accepts = ({ type, takesNone }: Parameter, { kind }: Passed): boolean =>
      kind === 'none'
        ? takesNone
        : !!ACCEPTED[type]?.includes(kind) || (isLenient && (kind === 'number' || kind === 'bool'));
    for (const signature of signatures) {
      const all = signature.parameters;
      const parameters = passed.flatMap((argument, position) => {
        const { name } = argument;
        const found = name ? all.find((each) => each.name === name) : all.at(position);
        return found && (name ?? !found.isKeywordOnly) && accepts(found, argument) ? [found] : [];
      });
      const isComplete = all.every((each) => !each.isRequired || parameters.includes(each));
      if (parameters.length === passed.length && isComplete) return { signature, parameters };
    }
  }
  return undefined;
}
