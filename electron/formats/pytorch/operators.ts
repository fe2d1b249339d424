import families from '#resources/operators/aten.json';
import type { OperatorKind } from '../../contract/operator-kind';
import { cached } from '../../model/memoize';
import type { Operation } from '../../model/model';
import type { Operator } from '../../model/operator';
import { byOperator } from '../../semantics/mapping';
import type { MappedOperator } from '../../semantics/node';
import { OperatorTable, plainOperator } from '../operator-table';
import { mappingOf, packedMappingOf } from './mapping';
import { parseSignature, resolveOverload, signaturesOf } from './signatures';
import type { Parameter, Passed, Signature } from './signatures';

const TABLE = new OperatorTable(families, { mappingOf });

/** The namespaces whose operators the table describes. Python's own compute with symbolic sizes. */
const KNOWN_SPACES = ['aten', 'quantized_decomposed', 'higher_order', 'python'];

/** The tables list these views under the names of their copying forms. */
const COPIED_VIEWS = new Set(
  'view permute transpose t squeeze unsqueeze expand split split_with_sizes unbind slice narrow select alias detach'.split(
    ' ',
  ),
);
const OTHER_VIEWS = new Set(
  'reshape flatten unflatten view_as chunk movedim swapaxes as_strided unfold'.split(' '),
);

/** Tracing writes the general operator, and torch.export the one for that number of axes. */
const CONVOLUTION = /^(_?convolution(_mode)?|conv(_transpose)?\dd)$/;

/** The quantized operators, whose packed parameters come as further arguments by name. */
const QUANTIZED = byOperator<[OperatorKind, signature: string]>({
  'conv1d conv2d conv3d conv1d_relu conv2d_relu conv3d_relu conv_transpose1d conv_transpose2d conv_transpose3d linear linear_relu':
    ['layer', 'input:tensor output_scale:number output_zero_point:number'],
  'linear_dynamic linear_relu_dynamic linear_dynamic_fp16': [
    'layer',
    'input:tensor reduce_range:bool=false',
  ],
  'add add_relu mul': ['arithmetic', 'self:tensor other:tensor scale:number zero_point:number'],
  'add_scalar mul_scalar': ['arithmetic', 'self:tensor other:number'],
  cat: ['reshaping', 'tensors:tensors dim:number scale:number? zero_point:number?'],
  hardswish: ['activation', 'input:tensor output_scale:number output_zero_point:number'],
  relu6: ['activation', 'input:tensor inplace:bool=false'],
});
const PACKED_PARAMETERS =
  '* weight:tensor= bias:tensor?= stride:numbers= padding:numbers= dilation:numbers= output_padding:numbers= groups:number=';

const IMPLIED = {
  trait: 'implied',
  summary: 'A step of the language itself, such as taking an item of a list, and no operator.',
} as const;

/** An operator goes by its name without namespace or overload: `add_` for `torch.ops.aten.add_.Tensor`. */
export interface Target {
  readonly space: string;
  readonly name: string;
}

export interface Resolved {
  readonly operator: Operator;
  /** One for each argument, if an overload is known that takes them. */
  readonly parameters?: readonly Parameter[];
}

export function isInPlace(name: string): boolean {
  return /[^_]_$/.test(name);
}

/** Whether the results share the memory of the first input. */
export function isView(name: string): boolean {
  return COPIED_VIEWS.has(name) || OTHER_VIEWS.has(name);
}

/** Nothing need read the result of one that writes to its input. */
export function hasEffect({ operator }: Operation): boolean {
  return isInPlace(operator.name);
}

/** Gives the operations of one model that call the same overload the same `Operator`. */
export class Operators {
  private readonly overloadsOf = cached((key: string) => {
    const [space, name] = [key.slice(0, key.indexOf(' ')), key.slice(key.indexOf(' ') + 1)];
    const { operator, signatures } = describe({ space, name });
    const { mapping, ...opaque } = operator;
    const withDefaults = cached(({ defaults }: Signature) => ({ ...opaque, mapping, defaults }));
    return { operator, opaque, signatures, withDefaults };
  });

  resolve({ space, name }: Target, passed: readonly Passed[]): Resolved {
    const { operator, opaque, signatures, withDefaults } = this.overloadsOf(`${space} ${name}`);
    const found = resolveOverload(signatures, passed);
    if (found) return { operator: withDefaults(found.signature), parameters: found.parameters };
    // Rows find arguments by name, and would misread those that have none.
    return { operator: passed.every((each) => each.name) ? operator : opaque };
  }

  /** The same operator without a meaning, for a call that the rows do not cover. */
  opaque({ space, name }: Target): Operator {
    return this.overloadsOf(`${space} ${name}`).opaque;
  }
}

function describe({ space, name }: Target): {
  operator: MappedOperator;
  signatures: readonly Signature[];
} {
  const quantized = space === 'quantized' ? QUANTIZED.get(name) : undefined;
  if (quantized) {
    const [kind, signature] = quantized;
    const operator = {
      ...plainOperator(name),
      kind,
      origin: space,
      mapping: packedMappingOf(name),
    };
    return { operator, signatures: [parseSignature(`${signature} ${PACKED_PARAMETERS}`)] };
  }
  if (space === 'implied')
    return { operator: { ...plainOperator(name), ...IMPLIED }, signatures: [] };
  if (!KNOWN_SPACES.includes(space)) {
    return { operator: { ...plainOperator(name), origin: space }, signatures: [] };
  }
  const plain = isInPlace(name) ? name.slice(0, -1) : name;
  const listed = COPIED_VIEWS.has(plain) ? `${plain}_copy` : plain;
  return {
    operator: { ...TABLE.get(listed), name, origin: space, isFullyMapped: CONVOLUTION.test(name) },
    signatures: signaturesOf(listed),
  };
}
