// Which values have data, in which forms, and what that takes in the file.
import { finish, mapping, type Job } from '../../model/job';
import { memoizeJob, memoized } from '../../model/memoize';
import { NONE, type Model, type Operation, type OperationId, type Value } from '../../model/model';
import { storedSize } from '../../model/tensor/derived';
import type { Tensor } from '../../model/tensor/tensor';
import { dequantize } from '../../semantics/dequantize';

export type ValueWithData = Value & { readonly tensor: Tensor };

type BytesByValue = ReadonlyMap<ValueWithData, number | null>;

export interface Forms {
  readonly stored: Tensor;
  /** The real numbers, where the stored ones are codes for them. */
  readonly dequantized: Tensor | undefined;
}

export function hasData(value: Value): value is ValueWithData {
  return value.layout !== undefined;
}

export function formsOf(model: Model, value: ValueWithData): Forms {
  const { tensor, producer, users, id } = value;
  const codes =
    tensor.codes ??
    expansionBy(model, producer).find((each) => each.result === value)?.codes.tensor;
  if (codes) return { stored: codes, dequantized: tensor };

  const expansion = users
    .flatMap((user) => expansionBy(model, user))
    .find((each) => each.codes.id === id);
  const dequantized =
    tensor.dequantized ??
    expansion?.result.tensor ??
    model.untile?.(model, value) ??
    dequantize(model, value);
  return { stored: tensor, dequantized };
}

/** An operation that expands a weight has the codes as its first input, and the weight as its last result. */
function expansionBy(
  { operations, values }: Model,
  id: OperationId,
): { codes: Value; result: Value }[] {
  const { inputs = [], outputs = [] } = operations[id] ?? {};
  const [codes, result] = [values[inputs[0]], values[outputs[outputs.length - 1]]];
  return codes?.tensor && result?.tensor ? [{ codes, result }] : [];
}

/** Whether a value is computed from others, as a palette's weights are from their codes. */
export function isExpanded({ operations }: Model, { producer }: Value): boolean {
  const operation: Operation | undefined = operations[producer];
  return operation?.inputs.some((input) => input !== NONE) ?? false;
}

/** Equal for values that share their data. Equal constants may share a tensor, yet each is stored. */
export function sharingKeyOf({ layout, origin }: Value): unknown {
  return layout?.place ?? (origin === 'weight' && layout && 'read' in layout ? layout : undefined);
}

/**
 * The bytes that each value's data takes in the file; null where only reading it would tell. Data
 * that several values share counts for the first, and what is expanded counts for its parts.
 */
export function bytesInFile(model: Model): BytesByValue {
  return finish(countBytesInFile(model)());
}

export const countBytesInFile = memoized((model: Model) =>
  memoizeJob(function* (): Job<BytesByValue> {
    const bytes = new Map<ValueWithData, number | null>();
    const places = new Set<unknown>();
    yield* mapping(model.values.filter(hasData), (value) => {
      const { tensor } = value;
      const place = sharingKeyOf(value);
      const isSized = tensor.elementType !== undefined && tensor.elementType !== 'string';
      if (places.has(place) || isExpanded(model, value)) bytes.set(value, 0);
      else bytes.set(value, tensor.ownBytes ?? (isSized ? storedSize([tensor]) : null));
      if (place !== undefined) places.add(place);
    });
    return bytes;
  }),
);
