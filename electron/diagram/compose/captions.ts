// The lines of text under a box's title.
import { dequantizes } from '../../hierarchy/default-visibility';
import type { Visibility } from '../../hierarchy/visibility';
import { unlessRefused } from '../../io/input-error';
import { formatAttribute } from '../../model/attribute';
import { ELEMENT_TYPES } from '../../model/element-type';
import { NONE, inputName, type Model, type Operation, type Value } from '../../model/model';
import { formatTensorValues } from '../../model/tensor/format-values';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { formatShape, formatType, shapeIn, sizesIn } from '../../model/value-type';

const MAX_LINES = 2;
const MAX_SHARED_LINE_LENGTH = 28;
/** A longer list is given by its shape. */
const MAX_ELEMENTS = 6;
const MAX_LITERAL_LENGTH = 28;
const MAX_CONVERSION_STEPS = 4;
const INT64_LIMITS = /-?(?<![\w."])922337203685477580[78]\b/g;
const INTEGER_LIMITS = /-?(?<![\w."])(922337203685477580[78]|214748364[78])\b/g;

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
    const description = describeInline(model, model.values[id], name);
    const last = lines.at(-1);
    if (last?.description === description) last.names.push(name);
    else lines.push({ names: [name], description });
  });
  const texts = lines.map(({ names, description }) => `${listNames(names)} ${description}`);

  const telling = operator.caption && attributes.find(({ name }) => name === operator.caption);
  if (telling) {
    const text = withLimitsNamed(formatAttribute(telling, MAX_ELEMENTS), telling.name);
    texts.push(`${telling.name} = ${text}`);
  }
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
export function describeInline(model: Model, value: Value, parameter = ''): string {
  if (value.tensor) return describeTensor(value.tensor, parameter);
  if (value.origin === 'undefined') return '(undefined)';
  const stored = storedForm(model, value, parameter);
  if (stored) return stored;
  if (value.origin === 'weight') return `${formatShape(shapeIn(value.type))} (buffer)`;
  // Inference may know an open size better than the file does, but comes after the layout.
  const sizes = sizesIn(value.type);
  return sizes?.length ? `${formatShape(sizes)} (computed)` : '(computed)';
}

/** Looks through conversions, such as dequantizing, to the weight behind them. */
function storedForm(model: Model, converted: Value, parameter: string): string | undefined {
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
  return isSameType
    ? describeTensor(value.tensor, parameter)
    : `from ${formatType(value.type, 'short')}`;
}

/** A conversion says in an attribute what it converts to, which may be the type that was there. */
function keepsType({ attributes }: Operation, from: Value, to: Value): boolean {
  const [before, after] = [from, to].map(({ type }) => type?.kind === 'tensor' && type.elementType);
  return attributes.length === 0 || (Boolean(before) && before === after);
}

/** Exporters write "as far as it goes" as the largest or the least integer. */
function withLimitsNamed(literal: string, parameter: string): string {
  const isEnd = /^(ends?|stop)$/i.test(parameter);
  const limits = isEnd ? INTEGER_LIMITS : INT64_LIMITS;
  return literal.replace(limits, (digits) => {
    const [least, largest] = isEnd ? ['start', 'end'] : ['min', 'max'];
    return digits.startsWith('-') ? least : largest;
  });
}

function describeTensor(tensor: Tensor, parameter = ''): string {
  const { shape, elementType } = tensor;
  const isFloatList = shape.length === 1 && shape[0] > 1 && elementType?.includes('float');
  if (shape.length > 1 || elementCount(shape) > MAX_ELEMENTS || tensor.error) {
    return formatShape(shape);
  }
  const literal = unlessRefused(() =>
    withLimitsNamed(formatTensorValues(tensor, MAX_ELEMENTS), parameter),
  );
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
