import rows from '#generated/mappings/keras.json';
import tables from '#resources/operators/keras.json';
import { ELEMENT_TYPES, type ElementType } from '../../model/element-type';
import { cached } from '../../model/memoize';
import { tensor, type Fact } from '../../semantics/facts';
import { byOperator, mappingsOf, type ByOperator, type Dialect } from '../../semantics/mapping';
import type { Mapping, Node } from '../../semantics/node';
import { sharedResults } from '../../semantics/shapes/apply';
import { OperatorTable } from '../operator-table';
import { ADAPTERS } from './adapters';
import { elementTypeNamed } from './calls';
import { LAYER_FORMULAS, LAYER_RULES } from './rules/layers';
import { OPERATION_RULES } from './rules/operations';
import { wrappersOf } from './rules/wrappers';

const wrappers = wrappersOf((className) => LAYER_TABLE.get(className));

export const LAYERS: Dialect = {
  rows: rows.layers,
  adapters: ADAPTERS,
  rules: { ...LAYER_RULES, ...wrappers.rules },
  formulas: { ...LAYER_FORMULAS, ...wrappers.formulas },
  statesElementTypes: true,
};

export const OPERATIONS: Dialect = {
  rows: rows.operations,
  adapters: ADAPTERS,
  rules: OPERATION_RULES,

  statesElementTypes: true,
};

type Retype = (type: ElementType | undefined, node: Node) => ElementType | undefined;

/** The mappings of a dialect whose results all have their element types changed in one way. */
function retyping(dialect: Dialect, retype: Retype): (className: string) => Mapping {
  const mappingOf = mappingsOf(dialect);
  return cached((className) => {
    const mapping = mappingOf(className);
    const rule = (node: Node): Fact[] =>
      [(mapping.rule ?? sharedResults)(node)].flat().map((fact) => {
        if (fact?.kind !== 'tensor') return fact;
        const type = retype(fact.elementType, node);
        return type === fact.elementType ? fact : tensor(type, fact.shape);
      });
    return { ...mapping, rule };
  });
}

const isFloat = (type?: ElementType): boolean => !!type && ELEMENT_TYPES[type].family === 'float';

/** A layer computes in the type of its policy. One that only moves elements leaves integers alone. */
const layerMappingOf = retyping(LAYERS, (type, node) => {
  const computed = elementTypeNamed(node.text('dtype', '').replace(/^(.*_from_)?(mixed_)?/, ''));
  const { kind, name } = node.operation.operator;
  const computes = ['layer', 'attention', 'normalization'].includes(kind) || name === 'Embedding';
  return isFloat(computed) && (computes || isFloat(type)) ? computed : type;
});

/** `keras.ops` promotes integers by rules that depend on the backend. TensorFlow promotes nothing. */
const operationMappingOf = retyping(OPERATIONS, (type, node) => {
  const { kind, origin } = node.operation.operator;
  const mayBePromoted = kind === 'arithmetic' && origin !== 'tensorflow' && type !== 'bool';
  return mayBePromoted && !isFloat(type) ? undefined : type;
});

/** In these tables a key may list several classes. */
function spelledOut<Entry>(
  families: Record<string, ByOperator<Entry>>,
): Record<string, Record<string, Entry>> {
  const entries = Object.entries(families);
  return Object.fromEntries(
    entries.map(([kind, members]) => [kind, Object.fromEntries(byOperator(members))]),
  );
}

export const LAYER_TABLE: OperatorTable = new OperatorTable(spelledOut<object>(tables.layers), {
  mappingOf: layerMappingOf,
  origin: 'keras.layers',
});
export const OPERATION_TABLE = new OperatorTable(spelledOut<object>(tables.operations), {
  mappingOf: operationMappingOf,
  origin: 'keras.ops',
});
