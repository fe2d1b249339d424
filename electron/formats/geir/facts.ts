// What the inspector shows beyond the model proper. It is most of a compiled file, so it is only
// put into words when it is looked at.
import { formatBytes } from '../../contract/wording';
import { exactInteger } from '../../io/protobuf/numbers';
import { formatAttribute } from '../../model/attribute';
import type { Property, PropertyGroup, Value } from '../../model/model';
import { parameterName, type Operator } from '../../model/operator';
import { formatShape, formatType, type TensorType } from '../../model/value-type';
import type { AttributeReader } from './attributes';
import { isBookkeeping } from './bookkeeping';
import { attrOf, stringAttr } from './messages';
import type { AttrEntry, Attributed, OpDef, TensorDescriptor } from './messages';
import { originalNames } from './scopes';
import { foreignElementType, nameOfElementType, readShape, readType } from './types';

type Fact = readonly [name: string, value: string | undefined];

/** An operator with the values that it is given. */
export interface Call {
  readonly op: OpDef;
  readonly operator: Operator;
  readonly inputs: readonly (Value | undefined)[];
}

const MOST_ITEMS = 256;

class LazyGroup<Subject> implements PropertyGroup {
  constructor(
    readonly title: string,
    readonly subject: Subject,
    private readonly describe: (subject: Subject) => readonly Fact[],
  ) {}

  get properties(): Property[] {
    return this.describe(this.subject).flatMap(([name, value]) => (value ? { name, value } : []));
  }
}

class OriginGroup extends LazyGroup<TensorDescriptor> {
  constructor(descriptor: TensorDescriptor) {
    super('Before compilation', descriptor, describeOrigin);
  }
}

/** A value's shape and layout as its framework had them, as far as the file says. */
export function originOf({ properties }: Value): Pick<TensorType, 'shape' | 'layout'> | undefined {
  const descriptor = properties.find((group) => group instanceof OriginGroup)?.subject;
  if (!descriptor) return undefined;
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
      new LazyGroup('Takes its inputs as', call, describeRedeclared),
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
    this.attributes.read(entries).map((each) => [each.name, formatAttribute(each, MOST_ITEMS)]);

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
