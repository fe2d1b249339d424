import families from '#resources/operators/xnnpack.json';
import { placeOf, type ByteSource } from '../../../io/byte-source';
import { InputError } from '../../../io/input-error';
import type { Attribute } from '../../../model/attribute';
import type { ModelBuilder } from '../../../model/builder';
import { NONE, type Graph, type Value, type ValueOrigin } from '../../../model/model';
import { propertyGroup } from '../../../model/properties';
import { unpackedRows } from '../../../model/tensor/padded-rows';
import { elementCount, packedTensor, tensorOrError } from '../../../model/tensor/tensor';
import type { Tensor, TensorHeader } from '../../../model/tensor/tensor';
import { OperatorTable } from '../../operator-table';
import { mappingOf } from './mapping';
import { dequantized, describeQuantization, quantizationOf } from './quantization';
import { DATA_TYPES, NO_VALUE } from './tables';
import type { GraphTable, NodeTable, TensorTable, ValueTable } from './tables';

type Field = number | readonly number[] | undefined;

export const OPERATORS = new OperatorTable(families, { mappingOf });

export class GraphReader {
  private readonly declared = new Map<number, { tensor: TensorTable; content: ValueTable }>();
  private readonly values = new Map<number, Value>();

  constructor(
    private readonly builder: ModelBuilder,
    private readonly graph: Graph,
    private readonly table: GraphTable,
    private readonly constant: (index: number) => ByteSource,
  ) {
    for (const { content } of table.values) {
      const tensor = content?.kind === 'quantized' ? content.tensor : content;
      if (tensor) this.declared.set(tensor.id, { tensor, content });
    }
  }

  read(): void {
    const { inputs, nodes, outputs } = this.table;
    // The call passes its arguments in the order of their external numbers.
    const external = (id: number): number => this.declared.get(id)?.tensor.externalId ?? 0;
    const inCallOrder = (ids: readonly number[]): number[] =>
      ids.toSorted((a, b) => external(a) - external(b));
    for (const id of inCallOrder(inputs)) this.define(id, 'input');
    for (const node of nodes) this.readNode(node);
    for (const id of inCallOrder(outputs)) this.graph.outputs.push(this.use(id).id);
  }

  private readNode({ content, debugHandle, bounds }: NodeTable): void {
    const { kind = 'unknown', ...fields } = content ?? {};
    // Concatenations share one table, in which the inputs that they lack may read as value 0.
    const arity = Number(/^XNNConcatenate(\d)$/.exec(kind)?.[1] ?? Infinity);
    const inputs: [name: string, id: number][] = [];
    const outputs: number[] = [];
    const attributes: Attribute[] = [];
    for (const [name, value] of Object.entries<Field>({
      ...fields,
      ...bounds,
    })) {
      if (value === undefined || (name === 'flags' && value === 0)) continue;
      if (typeof value !== 'number') attributes.push({ name, value: [...value] });
      else if (!name.endsWith('_id'))
        attributes.push({ name, value, isFloat32: !Number.isInteger(value) });
      else if (name.startsWith('output')) outputs.push(value);
      else if (inputs.length < arity) inputs.push([name.slice(0, -'_id'.length), value]);
    }

    const { id } = this.builder.addOperation(this.graph, {
      name: '',
      operator: OPERATORS.get(kind),
      inputs: inputs.map(([, input]) => (input === NO_VALUE ? NONE : this.use(input).id)),
      inputNames: inputs.map(([name]) => name),
      outputs: outputs.map((output) => this.define(output, 'result').id),
      attributes,
      properties: propertyGroup('Node', [
        ['Debug handle', debugHandle === NO_VALUE ? undefined : debugHandle || undefined],
      ]),
    });
    if (!content) {
      this.builder.warn('An XNNPACK node is of a type that Netloupe does not know.', {
        kind: 'operation',
        id,
      });
    }
  }

  private use(id: number): Value {
    const known = this.values.get(id);
    if (known) return known;
    const { tensor, content } = this.declared.get(id) ?? {};
    const value = this.define(id, tensor?.constant ? 'weight' : 'undefined');
    if (tensor?.constant) this.builder.setTensor(value, this.stored(value.name, tensor, content));
    return value;
  }

  private define(id: number, origin: ValueOrigin): Value {
    const { tensor, content } = this.declared.get(id) ?? {};
    const value = this.builder.addValue(this.graph, `#${id}`, origin);
    value.type = tensor && {
      kind: 'tensor',
      elementType: DATA_TYPES[tensor.dataType],
      shape: tensor.dims,
      // XNNPACK works out the sizes anew for those that it is given.
      ...(origin === 'result' && { isHint: true }),
    };
    value.properties = describeQuantization(quantizationOf(content));
    this.values.set(id, value);
    return value;
  }

  private stored(
    name: string,
    { dataType, dims, constant }: TensorTable,
    content: ValueTable,
  ): Tensor {
    const header = {
      name,
      elementType: DATA_TYPES[dataType],
      shape: dims,
      storage: 'with the delegate',
    };
    return tensorOrError(header, () => {
      if (!header.elementType) throw new InputError(`its element type ${dataType} is unknown`);
      const data = this.constant(constant);
      const codes = codesIn({ ...header, place: placeOf(data) }, data);
      return { ...codes, dequantized: dequantized(codes, quantizationOf(content), this.constant) };
    });
  }
}

/** A 4-bit row of odd length is padded to whole bytes. */
function codesIn(header: TensorHeader, data: ByteSource): Tensor {
  const { elementType, shape } = header;
  const [rows, columns] = [elementCount(shape.slice(0, -1)), shape.at(-1) ?? 1];
  const isPadded = elementType === 'uint4' && columns % 2 === 1 && rows > 0;
  if (!isPadded || data.size !== (rows * (columns + 1)) / 2) return packedTensor(header, data);

  const bytes = packedTensor({ ...header, elementType: 'uint8', shape: [data.size] }, data);
  const compression = { method: '4-bit rows, each padded to whole bytes', bytes: data.size };
  return { ...unpackedRows(bytes, elementType, shape), compression };
}
