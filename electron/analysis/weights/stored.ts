// Which values have data, in which forms, and what that takes in the file.
import { NONE, type Model, type Operation, type Value } from '../../model/model';
import { storedSize } from '../../model/tensor/derived';
import type { Tensor } from '../../model/tensor/tensor';

export type ValueWithData = Value & { readonly tensor: Tensor };

export interface Forms {
  readonly stored: Tensor;
  /** The real numbers, where the stored ones are codes for them. */
  readonly dequantized: Tensor | undefined;
}

export function hasData(value: Value): value is ValueWithData {
  return value.tensor !== undefined;
}

export function formsOf(model: Model, value: ValueWithData): Forms {
  const { tensor, producer, users, id } = value;
  const { operations, values } = model;
  const codes = isExpanded(model, value)
    ? values[operations[producer].inputs[0]]?.tensor
    : tensor.codes;
  if (codes) return { stored: codes, dequantized: tensor };

  const expansion = users
    .map((user) => operations[user])
    .map(({ inputs, outputs }) => (inputs[0] === id ? values[outputs[0]]?.tensor : undefined))
    .find(Boolean);
  const dequantized = tensor.dequantized ?? expansion ?? model.dequantize?.(model, value);
  return { stored: tensor, dequantized };
}

/** It is worked out from other values of the model, as a palette's weights are from their codes. */
export function isExpanded({ operations }: Model, { producer }: Value): boolean {
  const operation: Operation | undefined = operations[producer];
  return operation?.inputs.some((input) => input !== NONE) ?? false;
}

/**
 * The bytes that each value's data takes in the file; null where only reading it would tell. Data
 * that several values share counts for the first, and what is expanded counts for its parts.
 */
export function bytesInFile(model: Model): Map<ValueWithData, number | null> {
  const bytes = new Map<ValueWithData, number | null>();
  const places = new Set<string | Tensor>();
  for (const value of model.values.filter(hasData)) {
    const { tensor } = value;
    const place = tensor.place ?? tensor;
    const isSized = tensor.elementType !== undefined && tensor.elementType !== 'string';
    if (places.has(place) || isExpanded(model, value)) bytes.set(value, 0);
    else bytes.set(value, isSized ? storedSize([tensor]) : null);
    places.add(place);
  }
  return bytes;
}
