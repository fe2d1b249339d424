// The inspector's properties beyond the model proper. They are most of a compiled file, so they are
// only put into words when they are looked at.
import { formatBytes } from '../../contract/wording';
import { exactInteger } from '../../io/protobuf/numbers';
import { formatAttribute } from '../../model/attribute';
import type { Operation, Property, PropertyGroup, Value } from '../../model/model';
import { parameterName, type Operator } from '../../model/operator';
import { propertyGroup, type Fact } from '../../model/properties';
import { formatShape, formatType, type TensorType } from '../../model/value-type';
import type { AttributeReader } from './attributes';
import { attrOf, stringAttr } from './messages';
import type { AttrEntry, Attributed, OpDef, TensorDescriptor } from './messages';
import { originalNames } from './scopes';
import { foreignElementType, nameOfElementType, readShape, readType } from './types';

/** An operator with the values that it is given. */
interface Call {
  readonly op: OpDef;
  readonly operator: Operator;
  readonly inputs: readonly (Value | undefined)[];
  /** The compiler has checked its shapes, and may have rewritten its attributes. */
  readonly isCompiled: boolean;
  /** It computes more than its type says. */
  readonly isFused: boolean;
}

const MAX_ITEMS = 256;

class LazyGroup<Subject> implements PropertyGroup {
  constructor(
    readonly title: string,
    readonly subject: Subject,
    private readonly describe: (subject: Subject) => readonly Fact[],
  ) {}

  get properties(): readonly Property[] {
    return propertyGroup(this.title, this.describe(this.subject)).at(0)?.properties ?? [];
  }
}

class OriginGroup extends LazyGroup<TensorDescriptor> {
  constructor(descriptor: TensorDescriptor) {
    super('Before compilation', descriptor, describeOrigin);
  }
}

class CallGroup extends LazyGroup<Call> {
  constructor(call: Call) {
    super('Takes its inputs as', call, describeRedeclared);
  }
}

export function callOf({ properties }: Operation): Call | undefined {
  return properties.find((group) => group instanceof CallGroup)?.subject;
}

export function descriptorOf({ properties }: Value): TensorDescriptor | undefined {
  return properties.find((group) => group instanceof OriginGroup)?.subject;
}

type Origin = Pick<TensorType, 'shape' | 'layout'>;

/** A value's shape and layout as its framework had them, as far as the file says. */
export function originOf(value: Value): Origin | undefined {
  const descriptor = descriptorOf(value);
  return descriptor && originIn(descriptor);
}

export function originIn(descriptor: TensorDescriptor): Origin | undefined {
  const dims = attrOf(descriptor, 'origin_shape')?.list?.i;
  return dims?.length
    ? { shape: readShape(dims), layout: stringAttr(descriptor, 'origin_format') }
    : undefined;
}

export class Facts {
  constructor(private readonly attributes: AttributeReader) {}

  ofCall(call: Call): PropertyGroup[] {
    const { op } = call;
    return [
      new CallGroup(call),
      new LazyGroup('Compilation', op, describeCompilation),
      new LazyGroup('Compiler’s attributes', op, this.describeBookkeeping),
    ];
  }

  ofValue(descriptor: TensorDescriptor): PropertyGroup[] {
    return [
      new OriginGroup(descriptor),
      new LazyGroup('Descriptor', descriptor, this.describeDescriptor),
    ];
  }

  ofAttributes(owner: Attributed): PropertyGroup {
    return new LazyGroup('Attributes', owner.attr ?? [], this.describeEntries);
  }

  private readonly describeEntries = (entries: readonly AttrEntry[]): Fact[] =>
    this.attributes.read(entries).map((each) => [each.name, formatAttribute(each, MAX_ITEMS)]);

  private readonly describeBookkeeping = ({ attr }: OpDef): Fact[] =>
    this.describeEntries((attr ?? []).filter(({ key }) => isBookkeeping(key ?? '')));

  private readonly describeDescriptor = (descriptor: TensorDescriptor): Fact[] => {
    const size = descriptor.size?.toNumber();
    const rest = (descriptor.attr ?? []).filter(({ key }) => !key?.startsWith('origin_'));
    return [
      ['Element type', foreignElementType(descriptor)],
      ['Memory', size ? formatBytes(size) : undefined],
      ...this.describeEntries(rest).filter(([, value]) => value !== '[]'),
    ];
  };
}

/** An operator has descriptors of its own for its inputs, which need not agree with their values'. */
function describeRedeclared({ op, operator, inputs }: Call): Fact[] {
  return inputs.flatMap((value, port): Fact[] => {
    const declared = readType(op.inputDesc?.[port]);
    const isOther = declared && value && formatType(declared) !== formatType(value.type);
    return isOther ? [[parameterName(operator.inputs, port), formatType(declared)]] : [];
  });
}

function describeCompilation(op: OpDef): Fact[] {
  const list = (numbers: OpDef['inputI']): string | undefined =>
    numbers?.map(exactInteger).join(', ');
  const stream = op.streamId?.toNumber() ?? 0;
  const engine = stringAttr(op, '_engine_type') ?? stringAttr(op, '_lxfusion_engine_name');
  return [
    ['Made from', originalNames(op).join('\n')],
    ['Engine', engine ?? stringAttr(op, 'cl_name')],
    ['Kernel', stringAttr(op, `${op.name}_kernelname`)],
    ['Stream', stream > 0 || (engine && stream === 0) ? String(stream) : undefined],
    ['Input addresses', list(op.inputI)],
    ['Output addresses', list(op.outputI)],
    ['Workspace bytes', list(op.workspaceBytes)],
  ];
}

/** The tensor as its framework had it, before it was converted and tiled for the chip. */
function describeOrigin(descriptor: TensorDescriptor): Fact[] {
  const dims = attrOf(descriptor, 'origin_shape')?.list?.i;
  // An empty list is also what a shape that was never set looks like.
  const hasShape = dims?.length || attrOf(descriptor, 'origin_shape_initialized')?.b;
  const range = attrOf(descriptor, 'origin_shape_range')?.listListInt?.listListI ?? [];
  const symbols = descriptor.attrGroups?.attrGroupDef?.flatMap(
    (group) => group.tensorAttrGroup?.originSymbolShape ?? [],
  );
  return [
    ['Element', nameOfElementType(stringAttr(descriptor, 'origin_data_type'))],
    ['Shape', hasShape ? formatShape(readShape(dims)) : undefined],
    ['Symbolic shape', symbols?.length ? formatShape(symbols) : undefined],
    ['Range of sizes', range.map(({ listI }) => `[${listI?.join(', ')}]`).join(' × ')],
    ['Layout', stringAttr(descriptor, 'origin_format')],
  ];
}

// A compiled operator has dozens of attributes, of which a handful say what it computes.

const PREFIXES = [
  'tvm_',
  'tbe_',
  'ub_',
  'l1_',
  'l2_',
  'automic_',
  'atomic_',
  'continuous_',
  'ref_var_',
  'graphop_',
  'lxfusion',
  'LxFusion',
];

/** Attributes with these suffixes follow the operator's own name. */
const SUFFIXES = ['_kernelname', '_pattern'];

const NAMES = new Set([
  'INPUT_IS_VAR',
  'OUTPUT_IS_VAR',
  'OwnerGraphIsUnknown',
  'algo',
  'async_flag',
  'broacast_real_dim_cnt',
  'compile_info_json',
  'compile_info_key',
  'core_type_value',
  'format',
  'framework_type',
  'fusion_failed',
  'fusion_scope',
  'globalworkspace_size',
  'globalworkspace_type',
  'imply_type',
  'inferred_format',
  'isCheckSupported',
  'is_first_node',
  'is_input_const',
  'is_last_node',
  'judge_match_idx',
  'memory_size',
  'node_def',
  'op_def',
  'op_para_size',
  'optionalInputMode',
  'original_format',
  'original_op_names',
  'output_alignment_vector',
  'output_memsize_vector',
  'pass_name',
  'pass_name_ub',
  'reference',
  't_in_datatype',
  't_out_datatype',
  'to_be_deleted',
  'topic_type',
  'true_branch_stream',
  'use_cudnn_on_gpu',
  'version',
  'workspace_reuse_flag',
  'wspMode',
]);

const PATTERN = new RegExp(`^(?:${PREFIXES.join('|')})|(?:${SUFFIXES.join('|')})$`);

/** Whether an attribute is one of the compiler's notes to itself. */
export function isBookkeeping(name: string): boolean {
  return name.startsWith('_') || NAMES.has(name) || PATTERN.test(name);
}
