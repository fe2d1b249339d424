import { attributeTypeOf, constantTensor } from '../../../formats/onnx/attributes';
import { AttributeType, type AttributeProto } from '../../../formats/onnx/messages';
import { schemaOf } from '../../../formats/onnx/schemas';
import { InputError } from '../../../io/input-error';
import { referencedName } from '../../../model/attribute';
import { attributeValue, formatAttribute, type Attribute } from '../../../model/attribute';
import { addTo } from '../../../model/group-by';
import { NONE, operationLabel, type Model, type Operation } from '../../../model/model';
import { elementCount, type Tensor } from '../../../model/tensor/tensor';
import { writeType, type Draft } from '../../onnx/write';
import { areKeys, attributeTypeCode, isStructural, madeUpValue, valueField } from './attributes';
import type { Aliases, ConstantWriter } from './constants';
import type { DataFlow } from './data-flow';
import type { ConstantKey } from './needs';
import { madeUpSparse, tensorOf } from './tensors';

type AttributeDraft = Draft<AttributeProto>;

/** The attribute of an operator that a call's attribute ends up as. */
interface Use {
  readonly operation: Operation;
  readonly name: string;
}

/** Writes all attributes but subgraphs. One that no schema has is left out. */
export class AttributeWriter {
  private readonly uses = new Map<Attribute, Use[]>();

  constructor(
    private readonly model: Model,
    private readonly flow: DataFlow,
    private readonly constants: ConstantWriter,
    private readonly aliases: Aliases,
  ) {
    for (const { operation, origins } of flow.operations) {
      for (const [name, origin] of origins) addTo(this.uses, origin, { operation, name });
    }
  }

  ofOperation(operation: Operation): AttributeDraft[] {
    if (operation.callee !== NONE) return this.ofCall(operation.attributes);
    const schema = schemaOf(operation.operator);
    if (!schema) return [];
    const isConstant = operation.operator.trait === 'constant';
    const key = this.model.values[operation.outputs[0]];

    const own = operation.attributes.flatMap((attribute): AttributeDraft | [] => {
      const { name } = attribute;
      if (holdsTrees(operation, name) || name === 'locale') return [];
      if (!isConstant && !schema.attributes.has(name)) return [];
      const draft =
        this.reference(attribute, this.typeOf({ operation, name })) ??
        this.value(attribute, { operation, name }, key);
      if (!isConstant) return { ...draft, name };
      return { ...draft, name: draft.type === AttributeType.TENSOR ? 'value' : 'sparse_value' };
    });
    return [...own, ...smallestTree(operation)];
  }

  /** A function's defaults, or what a call gives it. Those that no operation takes are left out. */
  ofCall(attributes: readonly Attribute[]): AttributeDraft[] {
    return attributes.flatMap((attribute): AttributeDraft | [] => {
      const name = this.aliases.of('attribute', attribute.name);
      const origins = this.flow.forwarded.get(attribute) ?? [attribute];
      const uses = origins
        .flatMap((origin) => this.uses.get(origin) ?? [])
        .filter((use) => this.typeOf(use));
      const use =
        uses.find((each) => isStructural(each.name, this.typeOf(each) ?? '')) ?? uses.at(0);
      if (!use) return [];
      const draft =
        this.reference(attribute, this.typeOf(use)) ?? this.value(attribute, use, attribute);
      return { ...draft, name };
    });
  }

  /** An attribute's type in the anonymous subgraph, where every Constant holds a tensor. */
  private typeOf({ operation: { operator }, name }: Use): string | undefined {
    if (operator.trait === 'constant') return 'tensor';
    return schemaOf(operator)?.attributes.get(name)?.type;
  }

  private reference(attribute: Attribute, type = 'undefined'): AttributeDraft | undefined {
    const name = referencedName(attribute);
    if (name === undefined) return undefined;
    return { type: attributeTypeCode(type), refAttrName: this.aliases.of('attribute', name) };
  }

  private value(attribute: Attribute, use: Use, key: ConstantKey): AttributeDraft {
    const { operation, name } = use;
    const { operator } = operation;
    const named = { ...attribute, name };
    const type = this.typeOf(use) ?? '';
    const tensor = type === 'tensor' ? constantTensor([named]) : undefined;
    if (tensor) return this.tensor(tensor, name, key);

    const { value } = attribute;
    const isOfType =
      attributeTypeOf(attribute) === type || (Array.isArray(value) && value.length === 0);
    if (!isOfType || type === 'tensor') {
      throw new InputError(
        `the attribute “${name}” of ${operationLabel(operation)} is not what its operator takes`,
      );
    }
    const draft = { type: attributeTypeCode(type) };
    if (typeof value === 'object' && 'type' in value) {
      return { ...draft, tp: writeType(value.type, (symbol) => this.aliases.of('size', symbol)) };
    }
    if (!isStructural(name, type)) {
      return { ...draft, ...valueField(madeUpValue(operator, named, type), type) };
    }
    this.constants.noteKept(`${operator.name} ${name}`, formatAttribute(attribute, Infinity));
    return { ...draft, ...valueField(value, type) };
  }

  private tensor(tensor: Tensor, name: string, key: ConstantKey): AttributeDraft {
    const { constants } = this;
    // A reference to a call's attribute is declared as one to a dense tensor.
    if ('users' in key && constants.staysSparse(key, tensor)) {
      const sparseTensor = madeUpSparse(tensor, '', constants.nextSeed());
      return { type: AttributeType.SPARSE_TENSOR, sparseTensor };
    }
    if (!areKeys(name) || tensor.elementType === 'string') {
      return { type: AttributeType.TENSOR, t: constants.tensor(key, tensor) };
    }
    const positions = Float64Array.from({ length: elementCount(tensor.shape) }, (_, i) => i);
    return { type: AttributeType.TENSOR, t: tensorOf(tensor, positions) };
  }
}

// Every list of a tree ensemble is learned, also its length. So one smallest tree stands in for all.

const LEAF_WEIGHT = 0.5;

/** The attributes that hold the trees. Labels and the number of targets are not among them. */
function holdsTrees({ operator }: Operation, attribute: string): boolean {
  const isOfTrees = /^(nodes|class|target|leaf|tree|base|membership)_/.test(attribute);
  return isOfTrees && operator.name.startsWith('TreeEnsemble');
}

/** The attributes of the smallest tree that can stand in; none for an operation without trees. */
function smallestTree({ operator, attributes }: Operation): AttributeDraft[] {
  if (operator.name === 'TreeEnsembleRegressor') return loneLeaf('target', 1);
  if (operator.name === 'TreeEnsembleClassifier') {
    const labels = attributes.filter(({ name }) => name.startsWith('classlabels_'));
    return loneLeaf('class', labels.flatMap(({ value }) => value).length);
  }
  if (operator.name !== 'TreeEnsemble') return [];

  // This operator has no lone leaves, and its numbers must have the type of its input.
  const splits = attributeValue(attributes, 'nodes_splits');
  const elementType =
    typeof splits === 'object' && 'tensor' in splits ? splits.tensor.elementType : 'float32';
  const tensor = (name: string, type: typeof elementType, number: number): AttributeDraft => ({
    name,
    type: AttributeType.TENSOR,
    t: tensorOf({ name, elementType: type, shape: [1] }, Float64Array.of(number)),
  });
  return [
    ...['featureids', 'truenodeids', 'falsenodeids'].map((name) => ints(`nodes_${name}`, [0])),
    ...['trueleafs', 'falseleafs'].map((name) => ints(`nodes_${name}`, [1])),
    ints('tree_roots', [0]),
    ints('leaf_targetids', [0]),
    tensor('nodes_modes', 'uint8', 0),
    tensor('nodes_splits', elementType, 0),
    tensor('leaf_weights', elementType, LEAF_WEIGHT),
  ];
}

function loneLeaf(prefix: string, scoreCount: number): AttributeDraft[] {
  const zeros = new Array<number>(scoreCount).fill(0);
  const ofNodes = ['treeids', 'nodeids', 'featureids', 'truenodeids', 'falsenodeids'];
  return [
    ...ofNodes.map((name) => ints(`nodes_${name}`, [0])),
    { name: 'nodes_modes', type: AttributeType.STRINGS, strings: [Buffer.from('LEAF')] },
    { name: 'nodes_values', type: AttributeType.FLOATS, floats: [0] },
    ints(`${prefix}_treeids`, zeros),
    ints(`${prefix}_nodeids`, zeros),
    ints(`${prefix}_ids`, [...zeros.keys()]),
    { name: `${prefix}_weights`, type: AttributeType.FLOATS, floats: zeros.map(() => LEAF_WEIGHT) },
  ];
}

function ints(name: string, values: readonly number[]): AttributeDraft {
  return { name, type: AttributeType.INTS, ints: values };
}
