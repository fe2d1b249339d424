// The lines of text under a box's title.
import { dequantizes } from '../../hierarchy/default-visibility';
import type { Visibility } from '../../hierarchy/visibility';
import { unlessRefused } from '../../io/input-error';
import { formatAttribute } from '../../model/attribute';
import { ELEMENT_TYPES } from '../../model/element-type';
import { NONE, inputName, type Model, type Operation, type Value } from '../../model/model';
import { formatTensorValues } from '../../model/tensor/format-values';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { formatShape, formatType } from '../../model/value-type';

const MAX_LINES = 2;
const MAX_SHARED_LINE_LENGTH = 28;
/** A longer list is given by its shape. */
const MAX_ELEMENTS = 6;
const MAX_LITERAL_LENGTH = 28;
const MAX_CONVERSION_STEPS = 4;

/** The arguments that reach an operation by no edge, or else the attribute that tells most. */
export function operationCaption(
  model: Model,
  operation: Operation,
  isInline: (value: Value) => boolean,
  lead?: string,
): string[] {
  const { operator, inputs, outputs, attributes } = operation;
  if (operator.trait === 'constant') {
    const result: Value | undefined = model.values[outputs[0]];
    return result?.tensor ? [describeTensor(result.tensor).replace(/^= /, '')] : [];
  }

  // Neighbours that read alike share a line: "scale, B, mean, var 64".
  const lines: { names: string[]; description: string }[] = [];
  inputs.forEach((id, position) => {
    if (id === NONE || !isInline(model.values[id])) return;
    const name = inputName(operation, position);
    // Strides and the like are in the inspector. Only the one that tells most is worth a line.
    if (position >= operation.firstConstantOperand && name !== operator.caption) return;
    const description = describeInline(model, model.values[id]);
    const last = lines.at(-1);
    if (last?.description === description) last.names.push(name);
    else lines.push({ names: [name], description });
  });
  const texts = lines.map(({ names, description }) => `${listNames(names)} ${description}`);

  const telling = operator.caption && attributes.find(({ name }) => name === operator.caption);
  if (telling) texts.push(`${telling.name} = ${formatAttribute(telling, MAX_ELEMENTS)}`);
  return toLines(lead ? [lead, ...texts] : texts);
}

/** Short texts share a line, since height is what a picture runs out of. The rest are counted. */
function toLines(texts: readonly string[]): string[] {
  const lines: string[] = [];
  for (const [index, text] of texts.entries()) {
    const joined = `${lines.at(-1)} · ${text}`;
    if (index > 0 && joined.length <= MAX_SHARED_LINE_LENGTH) lines[lines.length - 1] = joined;
    else if (lines.length < MAX_LINES) lines.push(text);
    else return lines.with(-1, `${lines.at(-1)} · ${texts.length - index} more`);
  }
  return lines;
}

function listNames(names: readonly string[]): string {
  return names.length > 3 ? `${names[0]} … ${names.at(-1)}` : names.join(', ');
}

/** The text for a value without an edge: `= [1, -1]`, `64×3×7×7`, `(computed)`. */
export function describeInline(model: Model, value: Value): string {
  if (value.tensor) return describeTensor(value.tensor);
  if (value.origin === 'undefined') return '(undefined)';
  const stored = storedForm(model, value);
  if (stored) return stored;
  const type = value.type?.kind === 'state' ? value.type.element : value.type;
  const shape = type?.kind === 'tensor' ? type.shape : undefined;
  if (value.origin === 'weight') return `${formatShape(shape)} (buffer)`;
  return shape?.length ? `${formatShape(shape)} (computed)` : '(computed)';
}

/** Looks through conversions, such as dequantizing, to the weight behind them. */
function storedForm(model: Model, converted: Value): string | undefined {
  let value = converted;
  let isSameType = true;
  for (let step = 0; step < MAX_CONVERSION_STEPS && !value.tensor; step++) {
    const producer: Operation | undefined = model.operations[value.producer];
    const source: Value | undefined = model.values[producer?.inputs[0] ?? NONE];
    if (producer?.operator.trait !== 'converts' || !source) return undefined;
    isSameType &&= producer.inputs.length === 1 && keepsType(producer, source, value);
    value = source;
  }
  if (!value.tensor) return undefined;
  // The box's badge says how a quantized weight is stored.
  const isQuantized = model.operations[converted.producer].operator.kind === 'quantization';
  if (isQuantized) return formatShape(value.tensor.shape);
  return isSameType ? describeTensor(value.tensor) : `from ${formatType(value.type, 'short')}`;
}

/** A conversion says in an attribute what it converts to, which may be the type that was there. */
function keepsType({ attributes }: Operation, from: Value, to: Value): boolean {
  const [before, after] = [from, to].map(({ type }) => type?.kind === 'tensor' && type.elementType);
  return attributes.length === 0 || (Boolean(before) && before === after);
}

function describeTensor(tensor: Tensor): string {
  const { shape, elementType } = tensor;
  const isFloatList = shape.length === 1 && shape[0] > 1 && elementType?.includes('float');
  if (shape.length > 1 || elementCount(shape) > MAX_ELEMENTS || tensor.error) {
    return formatShape(shape);
  }
  const literal = unlessRefused(() => formatTensorValues(tensor, MAX_ELEMENTS));
  const maxLength = isFloatList ? MAX_LITERAL_LENGTH / 1.5 : MAX_LITERAL_LENGTH;
  return literal !== undefined && literal.length <= maxLength ? `= ${literal}` : formatShape(shape);
}

/** More conversions in a row than this are not looked through for a badge. */
const MAX_CHAIN_LENGTH = 4;

/** `QDQ u8` for the result of a hidden pair, `DQ i4` for a dequantized weight; else nothing. */
export function badgeOf(model: Model, value: Value, visibility: Visibility): string {
  let result: Value | undefined = value;
  for (let step = 0; step < MAX_CHAIN_LENGTH && result && result.producer !== NONE; step++) {
    if (visibility.isDrawn(result.producer)) break;
    const operation: Operation = model.operations[result.producer];
    result = model.values[operation.inputs[0]];
    if (operation.operator.kind !== 'quantization' || !result) continue;
    if (!dequantizes(operation)) return 'Q';

    const first: Operation | undefined = model.operations[result.producer];
    const isPair = first?.operator.kind === 'quantization' && !visibility.isDrawn(first.id);
    // Where the narrow value has no type, its zero point has the same one.
    const type = result.type ?? model.values[operation.inputs[2]]?.type;
    const elementType = type?.kind === 'tensor' ? type.elementType : undefined;
    return `${isPair ? 'QDQ' : 'DQ'} ${elementType ? ELEMENT_TYPES[elementType].short : ''}`.trim();
  }
  return '';
}
