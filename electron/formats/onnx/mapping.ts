import rows from '#generated/mappings/onnx.json';
import type { AttributeValue } from '../../model/attribute';
import { ELEMENT_TYPES, type ElementType } from '../../model/element-type';
import type { Model, Operation, TypeRules } from '../../model/model';
import { ShapeError } from '../../semantics/errors';
import { mappingsOf, type Dialect } from '../../semantics/mapping';
import type { Mapping, Node } from '../../semantics/node';
import { ADAPTERS } from './adapters';
import { STANDARD_DOMAIN } from './opset';
import * as attention from './rules/attention';
import * as images from './rules/images';
import { MACHINE_LEARNING } from './rules/machine-learning';
import * as macs from './rules/macs';
import * as signals from './rules/signals';
import * as tensors from './rules/tensors';
import * as text from './rules/text';
import { GRADIENTS, TRAINING } from './rules/training';
import { parameterAt, schemaOf } from './schemas';
import { elementTypeOf } from './types';

function dialect(own: Partial<Dialect>): Dialect {
  const adapters = { ...ADAPTERS, ...images.ADAPTERS };
  const conventions = { elementTypeOf: decodeElementType, check: checkElementTypes };
  return { rows: {}, formulas: macs.STANDARD, adapters, ...conventions, ...own };
}

/** By domain. An operator of any other may bear a standard name and do anything. */
export const DIALECTS: Record<string, Dialect> = {
  [STANDARD_DOMAIN]: dialect({
    rows: rows.standard,
    rules: {
      ...attention.STANDARD,
      ...images.STANDARD,
      ...signals.STANDARD,
      ...tensors.STANDARD,
      ...text.STANDARD,
    },
  }),
  'com.microsoft': dialect({
    rows: rows.runtime,
    rules: { ...attention.RUNTIME, ...tensors.RUNTIME, ...text.RUNTIME, ...GRADIENTS },
    formulas: macs.RUNTIME,
  }),
  'com.microsoft.nchwc': dialect({ rows: rows.blocked, rules: images.BLOCKED }),
  'org.pytorch.aten': dialect({ rows: rows.aten }),
  'ai.onnx.ml': dialect({ rules: MACHINE_LEARNING }),
  'ai.onnx.preview': dialect({ rules: { FlexAttention: attention.STANDARD.Attention } }),
  'ai.onnx.preview.training': dialect({ rules: TRAINING }),
};

const MAPPINGS = new Map(
  Object.entries(DIALECTS).map(([domain, each]) => [domain, mappingsOf(each)]),
);

export function mappingOf(domain: string, name: string): Mapping | undefined {
  return MAPPINGS.get(domain)?.(name);
}

/** The first opsets name a type in place of giving its number. */
function decodeElementType(coded: AttributeValue): ElementType | undefined {
  if (typeof coded !== 'string') return elementTypeOf(Number(coded));
  const numpy = coded
    .toLowerCase()
    .replace(/^float$/, 'float32')
    .replace('double', 'float64');
  return Object.hasOwn(ELEMENT_TYPES, numpy) ? (numpy as ElementType) : undefined;
}

/** Inputs with the same type variable must have one element type. */
function checkElementTypes(node: Node): void {
  const schema = node.inputCount > 1 ? schemaOf(node.operation.operator) : undefined;
  if (!schema) return;
  const firstWith = new Map<string, number>();
  for (let input = 0; input < node.inputCount; input++) {
    const [fact, variable] = [node.factAt(input), parameterAt(schema.inputs, input)?.typeVariable];
    if (!variable || fact?.kind !== 'tensor' || !fact.elementType) continue;
    const first = firstWith.get(variable) ?? input;
    firstWith.set(variable, first);
    if (fact.elementType === node.type(first)) continue;
    const [one, other] = [first, input].map((i) => `${node.nameOf(i)} is ${node.type(i)}`);
    throw new ShapeError(`${one} and ${other}, but they must be of one type`, 'type');
  }
}

export const typeRules: TypeRules = { failsOnLoading };

/**
 * Whether ONNX Runtime finds an operation's conflict while it loads the model, and so refuses it
 * even in a branch. It knows declared sizes, but not computed ones, and counts no Reshape's elements.
 */
function failsOnLoading(model: Model, operation: Operation, hasUserSizes: boolean): boolean {
  if (operation.operator.name === 'Reshape') return false;
  const upstream = new Set(operation.inputs);
  // The set grows while it is gone through.
  for (const id of upstream) {
    const value = model.values[id];
    if (value?.origin === 'input' && (hasUserSizes || !value.type)) return false;
    const producer = model.operations[value?.producer];
    if (producer?.operator.trait === 'reads-shape' || producer?.subgraphs.length) return false;
    for (const input of producer?.inputs ?? []) upstream.add(input);
  }
  return true;
}
