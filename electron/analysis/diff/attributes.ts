import { InputError } from '../../io/input-error';
import type { Attribute, AttributeValue } from '../../model/attribute';
import { isConstantOperand } from '../../model/hash';
import { finish } from '../../model/job';
import type { Operation, Value } from '../../model/model';
import type { Tensor } from '../../model/tensor/tensor';
import { formatType } from '../../model/value-type';
import { AFTER, BEFORE, both, type Both } from './both';
import { distanceBetween } from './distance';
import type { Pairing } from './pairing';

export interface AttributeChange {
  readonly name: string;
  /** Each side's attribute; undefined where the operation lacks it and it has no default. */
  readonly versions: Both<Attribute | undefined>;
}

/** Writing out a default is no change, and another default for one that is not set is one. */
export function attributeChanges(pairing: Pairing, operations: Both<Operation>): AttributeChange[] {
  const [before, after] = operations;
  const result: Value | undefined = pairing.model(BEFORE).values[before.outputs[0]];
  const newResult: Value | undefined = pairing.model(AFTER).values[after.outputs[0]];
  // However a format spells a constant, it is its value that counts. A large one is a weight.
  if (result?.tensor && newResult?.tensor) {
    const tensors = [result.tensor, newResult.tensor] as const;
    const isWeight = !isConstantOperand(result) || !isConstantOperand(newResult);
    return isWeight || areEqualTensors(tensors) ? [] : [tensorChange('value', tensors)];
  }

  if (operations.every(hasNoAttributes)) return [];
  const stated = [...before.attributes, ...after.attributes].map(({ name }) => name);
  const defaulted = before.operator.defaults
    .map(({ name }) => name)
    .filter((name) => named(after.operator.defaults, name));
  const callees = both((side) => pairing.model(side).graphs[operations[side].callee]?.name);
  return [...new Set([...stated, ...defaulted])].flatMap((name) => {
    const versions = both((side) => {
      const { attributes, operator } = operations[side];
      return named(attributes, name) ?? named(operator.defaults, name);
    });
    const [old, now] = versions;
    if (!old || !now) return { name, versions };
    const namesCallee = old.value === callees[BEFORE] && now.value === callees[AFTER];
    const round = old.isFloat32 || now.isFloat32 ? Math.fround : Number;
    return namesCallee || areEqual(old.value, now.value, round) ? [] : { name, versions };
  });
}

export function tensorChange(name: string, tensors: Both<Tensor>): AttributeChange {
  return {
    name,
    versions: both((side) => ({ name, value: { kind: 'tensor', tensor: tensors[side] } })),
  };
}

export function hasUnreadableAttribute({ attributes }: Operation): boolean {
  return attributes.some(({ value }) => isUnreadable(value));
}

function isUnreadable(value: AttributeValue): boolean {
  if (typeof value !== 'object') return false;
  if (Array.isArray(value)) return value.some(isUnreadable);
  return value.kind === 'unreadable' || (value.kind === 'tensor' && !!value.tensor.error);
}

function hasNoAttributes({ attributes, operator }: Operation): boolean {
  return attributes.length + operator.defaults.length === 0;
}

function named(attributes: readonly Attribute[], name: string): Attribute | undefined {
  return attributes.find((each) => each.name === name);
}

function areEqual(a: AttributeValue, b: AttributeValue, round: (x: number) => number): boolean {
  if (typeof a === 'number' && typeof b === 'number') return Object.is(round(a), round(b));
  if (typeof a !== 'object' || typeof b !== 'object') return a === b;
  if (Array.isArray(a) || Array.isArray(b)) {
    if (!Array.isArray(a) || !Array.isArray(b) || a.length !== b.length) return false;
    return a.every((item, index) => areEqual(item, b[index], round));
  }
  switch (a.kind) {
    case 'bytes':
      return b.kind === a.kind && Buffer.compare(a.bytes, b.bytes) === 0;
    case 'tensor':
      return b.kind === a.kind && areEqualTensors([a.tensor, b.tensor]);
    case 'type':
      return b.kind === a.kind && formatType(a.type) === formatType(b.type);
    case 'reference':
      return b.kind === a.kind && a.name === b.name;
    case 'unreadable':
      return b.kind === a.kind;
  }
}

/** Thousands of constants may share one tensor. */
const knownEqual = new WeakMap<Tensor, Tensor>();

export function areEqualTensors([a, b]: Both<Tensor>): boolean {
  if (knownEqual.get(a) === b) return true;
  if (a.elementType !== b.elementType || a.shape.join() !== b.shape.join()) return false;
  try {
    const { changed } = finish(distanceBetween([a, b]));
    if (changed === 0) knownEqual.set(a, b);
    return changed === 0;
  } catch (error) {
    // An error that both files show is reported as not compared. Any other must not pass.
    if (error instanceof InputError) return a.error !== undefined && a.error === b.error;
    throw error;
  }
}
