// Types and signatures as the Burn framework's ONNX importer spells them.
import type { BurnSpelling } from '../../contract/outputs-api';
import { InputError } from '../../io/input-error';
import { ELEMENT_TYPES, type ElementType } from '../../model/element-type';
import { formatType, type ValueType } from '../../model/value-type';

export interface Port {
  readonly name: string;
  readonly type: ValueType | undefined;
  /** The value holds the sizes of a tensor. */
  readonly isShape?: boolean;
}

interface RustPort {
  readonly name: string;
  readonly identifier: string;
  readonly type: string;
}

export interface RustSignature {
  readonly signature: string;
  readonly inputs: readonly RustPort[];
  readonly outputs: readonly Omit<RustPort, 'identifier'>[];
}

type Scalars = Partial<Record<ElementType, string>>;

const OLD_SCALARS: Scalars = {
  int32: 'i32',
  int64: 'i64',
  float32: 'f32',
  float64: 'f64',
  bool: 'bool',
};
const SCALARS: Record<BurnSpelling, Scalars> = {
  '0.14': OLD_SCALARS,
  current: {
    ...OLD_SCALARS,
    ...{ int8: 'i8', int16: 'i16', uint8: 'u8', uint16: 'u16', uint32: 'u32', uint64: 'u64' },
    ...{ float16: 'half::f16', bfloat16: 'half::bf16' },
  },
};
const TENSOR_KINDS: Partial<Record<string, string>> = {
  float: '',
  int: ', Int',
  uint: ', Int',
  bool: ', Bool',
};
const MAX_ERRORS = 5;

/** `name: Type`. Throws an `InputError` that says why a value has no spelling. */
export function rustBinding(port: Port, spelling: BurnSpelling): string {
  const [{ identifier, type }] = rustSignature('', [port], [], spelling).inputs;
  return `${identifier}: ${type}`;
}

/** Throws an `InputError` that names each value which has no spelling. */
export function rustSignature(
  name: string,
  inputs: readonly Port[],
  outputs: readonly Port[],
  spelling: BurnSpelling,
): RustSignature {
  const errors: string[] = [];
  const typeOf = (port: Port): string => {
    const { text = '', error } = spell(port, spelling);
    if (error) errors.push(`“${port.name}” ${error}`);
    return text;
  };
  const identifiers = new Identifiers(spelling).forAll(inputs.map((port) => port.name));
  const given = inputs.map((port, i) => ({
    name: port.name,
    identifier: identifiers[i],
    type: typeOf(port),
  }));
  const results = outputs.map((port) => ({ name: port.name, type: typeOf(port) }));
  if (errors.length > 0) {
    const more = errors.length > MAX_ERRORS ? `; and ${errors.length - MAX_ERRORS} more` : '';
    throw new InputError(errors.slice(0, MAX_ERRORS).join('; ') + more);
  }

  const [functionName] = new Identifiers(spelling).forAll([name]);
  const parameters = ['&self', ...given.map(({ identifier, type }) => `${identifier}: ${type}`)];
  const tuple = results.map(({ type }) => type).join(', ');
  const returned = results.length === 0 ? '' : ` -> ${results.length === 1 ? tuple : `(${tuple})`}`;
  const signature = `pub fn ${functionName}(${parameters.join(', ')})${returned}`;
  return { signature, inputs: given, outputs: results };
}

function spell({ type, isShape }: Port, spelling: BurnSpelling): { text?: string; error?: string } {
  // A state is a tensor that the function writes to.
  const held = type?.kind === 'state' ? type.element : type;
  if (!held) return { error: 'has an unknown type and rank' };
  const none = { error: `is ${formatType(held)}, which Burn has no type for` };
  if (held.kind !== 'tensor') return none;
  const { elementType, shape } = held;
  if (!shape) return { error: 'has an unknown rank' };
  if (!elementType) return { error: 'has an unknown element type' };

  if (isShape && shape.length === 1 && typeof shape[0] === 'number') {
    return { text: `[${spelling === '0.14' ? 'usize' : 'i64'}; ${shape[0]}]` };
  }
  const kind = TENSOR_KINDS[ELEMENT_TYPES[elementType].family];
  const tensor = kind === undefined ? undefined : `Tensor<B, ${shape.length}${kind}>`;
  const text = shape.length === 0 ? SCALARS[spelling][elementType] : tensor;
  return text ? { text } : none;
}

/** Rust's keywords, and the names that a parameter's pattern would take for a constant. */
const RESERVED = new Set(
  `_ abstract as async await become box break const continue crate do dyn else enum extern false
  final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self
  Self static struct super trait true try type typeof unsafe unsized use virtual where while yield
  None Some Ok Err Int Bool Float`.split(/\s+/),
);

/** Hands out Rust identifiers for a model's names, no two alike. */
class Identifiers {
  private readonly taken = new Set<string>();

  constructor(private readonly spelling: BurnSpelling) {}

  /** Names that are identifiers already come first, so that none of them has to give way. */
  forAll(names: readonly string[]): string[] {
    const kept = names.map((name) => (this.cleaned(name) === name ? this.claim(name) : undefined));
    return names.map((name, index) => kept[index] ?? this.claim(this.cleaned(name)));
  }

  private claim(wanted: string): string {
    let name = wanted;
    for (let number = 2; this.taken.has(name); number++) name = `${wanted}_${number}`;
    this.taken.add(name);
    return name;
  }

  private cleaned(name: string): string {
    const word = this.spelling === '0.14' ? asItIs(name) : inSnakeCase(name);
    if (word === '') return 'value';
    if (!/^[\p{XID_Start}_]/u.test(word)) return `_${word}`;
    return RESERVED.has(word) ? `${word}_` : word;
  }
}

/** Rust takes names that are equal in NFC for one, and refuses some invisible characters. */
function asItIs(name: string): string {
  return name
    .normalize('NFC')
    .replace(/[^\p{XID_Continue}]|\p{Default_Ignorable_Code_Point}/gu, '_');
}

function inSnakeCase(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/^[^A-Za-z0-9_]/u, '')
    .replace(/[^A-Za-z0-9]+/g, '_')
    .replace(/_$/, '')
    .toLowerCase();
}
