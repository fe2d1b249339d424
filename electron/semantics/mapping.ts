// Compiles the tables of resources/mappings/, whose rows docs/operators.md explains.
import { range } from 'd3';
import { plainText } from '../model/attribute';
import { cached, lazily } from '../model/memoize';
import { known, unlessUnknown } from './errors';
import { tensor, type Shape } from './facts';
import type { LiteralValue } from './literals';
import type { Argument, ControlRule, Conventions, Formula, Mapping, Meaning } from './node';
import type { Node, Rule, Source } from './node';
import { COMMON_SETTINGS, QUANTIZATION_SUFFIXES, SHARED_OPERATORS } from './operators';
import type { SharedOperator } from './operators';

/** A string is the row that only names its shared operator. */
type Row = string | Readonly<Record<string, unknown>>;

/** Each key lists operators, with spaces between them. */
export type ByOperator<Entry> = Readonly<Record<string, Entry>>;
export type Rules = ByOperator<Rule>;
export type Formulas = ByOperator<Formula>;

interface Picked {
  readonly arguments: readonly Argument[];
}

/** Computes an argument from a native node, or picks some of its own. Undefined leaves it out. */
export type Adapter = (native: Node) => LiteralValue | Picked | undefined;

/** All that a format says of the meaning of one set of operators. */
export interface Dialect extends Conventions {
  readonly rows: ByOperator<Row>;
  /** The functions that rows call. */
  readonly adapters?: Readonly<Record<string, Adapter>>;
  /** For operators that no shared one stands for, or that have more to them. */
  readonly rules?: Rules;
  readonly controlRules?: ByOperator<ControlRule>;
  readonly formulas?: Formulas;
}

/** The mapping of each operator, by name. A row is compiled when an operation first needs it. */
export function mappingsOf(dialect: Dialect): (operator: string) => Mapping {
  const { rows, rules, controlRules, formulas, adapters = {}, ...conventions } = dialect;
  const tables = lazily(() => ({
    rows: byOperator(rows),
    rules: byOperator(rules ?? {}),
    controlRules: byOperator(controlRules ?? {}),
    formulas: byOperator(formulas ?? {}),
  }));
  return cached((name) => {
    const row = tables().rows.get(name);
    const compiled = lazily(() => (row ? compileRow(row, adapters) : () => undefined));
    return {
      ...conventions,
      rule: tables().rules.get(name),
      controlRule: tables().controlRules.get(name),
      formula: tables().formulas.get(name),
      meaningOf: (native) => compiled()(native),
    };
  });
}

export function byOperator<Entry>(table: ByOperator<Entry>): Map<string, Entry> {
  const entries = Object.entries(table);
  return new Map(
    entries.flatMap(([names, entry]) => names.split(' ').map((name) => [name, entry])),
  );
}

type Adapters = NonNullable<Dialect['adapters']>;

/** Throws if the row names an operator, a role or an adapter that does not exist. */
export function compileRow(row: Row, adapters: Adapters): Mapping['meaningOf'] {
  const { switch: subject, cases, ...fields } = fieldsOf(row);
  const usual = fields.is === undefined ? undefined : compileMeaning(fields, adapters);
  if (subject === undefined) return () => usual;

  const source = compileSource(subject, adapters);
  const variants = new Map(
    [...byOperator(cases as ByOperator<Row>)].map(([key, variant]) => [
      key,
      compileRow({ ...fields, ...fieldsOf(variant) }, adapters),
    ]),
  );
  return (native) =>
    unlessUnknown(() => {
      const [argument] = source(native);
      const variant = argument === undefined ? undefined : variants.get(caseOf(native, argument));
      return variant ? variant(native) : usual;
    });
}

function fieldsOf(row: Row): Exclude<Row, string> {
  return typeof row === 'string' ? { is: row } : row;
}

/** A flag is `0` or `1`, whether the file writes it as a number or not. */
function caseOf(native: Node, argument: Argument): string {
  if (typeof argument === 'number') return plainText(known(native.attribute(argument)));
  const { value, meaning } = argument;
  if (typeof value === 'object') return '';
  return meaning ?? String(typeof value === 'boolean' ? Number(value) : value);
}

function compileMeaning(fields: Exclude<Row, string>, adapters: Adapters): Meaning {
  const { is, inputs, named = '', ...others } = fields;
  if (!Object.hasOwn(SHARED_OPERATORS, String(is))) throw new Error(`No operator ${String(is)}`);
  const operator = is as SharedOperator;
  const { operands, settings } = SHARED_OPERATORS[operator];

  const byName = wordsOf(named).map((role): [string, unknown] => [role, `$${role}`]);
  const stated = [...byName, ...Object.entries(others)];
  const namesOperands = stated.some(([role]) => operands.includes(role));
  const inOrder = inputs === undefined ? (namesOperands ? [] : operands) : wordsOf(inputs);
  const byPosition = inOrder.flatMap((role, position): [string, unknown][] =>
    role === '_' ? [] : [[role, isPlural(role) ? `$${position}...` : `$${position}`]],
  );

  const ofQuantization = operands.flatMap((role) => QUANTIZATION_SUFFIXES.map((end) => role + end));
  const allowed = [...operands, ...settings, ...COMMON_SETTINGS, ...ofQuantization];
  const roles = [...byPosition, ...stated].map(([role, source]): [string, Source] => {
    if (!allowed.includes(role)) throw new Error(`${operator} has no role ${role}`);
    return [role, compileSource(source, adapters)];
  });
  return { operator, roles: new Map(roles) };
}

const wordsOf = (text: unknown): string[] => String(text).split(' ').filter(Boolean);
const isPlural = (role: string): boolean => ['values', 'weights', 'biases'].includes(role);

const REFERENCE = /^\$(?<name>.+?)(?<rest>\.\.\.|\.shape(?:\[(?<axis>-?\d+)\])?)?$/;

function compileSource(source: unknown, adapters: Adapters): Source {
  if (Array.isArray(source)) {
    const items = source.map((item) => compileSource(item, adapters));
    return (native) => items.flatMap((item) => item(native));
  }
  if (typeof source !== 'string') return constant(source as LiteralValue);
  if (source.includes(' | ')) {
    return firstOf(source.split(' | ').map((each) => compileSource(each, adapters)));
  }
  if (source.endsWith('()')) return adapting(source.slice(0, -2), adapters);
  const reference = REFERENCE.exec(source)?.groups;
  if (reference) return referring(reference);
  return constant(/^(-?[\d.]+|true|false)$/.test(source) ? (JSON.parse(source) as number) : source);
}

function constant(value: LiteralValue): Source {
  const found = [{ value }];
  return () => found;
}

function firstOf(alternatives: readonly Source[]): Source {
  return (native) => {
    for (const alternative of alternatives) {
      const found = alternative(native);
      if (found.length > 0) return found;
    }
    return [];
  };
}

function adapting(name: string, adapters: Adapters): Source {
  if (!Object.hasOwn(adapters, name)) throw new Error(`No adapter ${name}`);
  return (native) => {
    const value = adapters[name](native);
    if (value === undefined) return [];
    return typeof value === 'object' && value && 'arguments' in value
      ? value.arguments
      : [{ value }];
  };
}

function referring({ name, rest, axis }: Partial<Record<string, string>>): Source {
  const slot = /^\d+$/.test(name ?? '') ? Number(name) : (name ?? '');
  if (rest === '...') return (native) => inputsFrom(native, Number(slot));
  if (!rest) return (native) => native.find(slot);
  return (native) => {
    if (!native.has(slot)) return [];
    const shape = native.shape(slot);
    if (axis !== undefined) return [{ value: shape?.at(Number(axis)) ?? null }];
    return [{ value: shape ?? tensor(undefined) }];
  };
}

/** For an adapter: an input, as if it had another shape. */
export function viewOf(native: Node, input: number, shape: Shape | undefined): Picked {
  const { elementType, elements } = native.tensor(input);
  return { arguments: [{ value: tensor(elementType, shape, elements), input }] };
}

/** The positions from `first` on. Those that are left out keep their places. */
export function inputsFrom({ inputCount }: Node, first: number): number[] {
  return range(first, inputCount);
}
