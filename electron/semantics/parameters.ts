// Tells a model's parameters from the settings and the scales that are stored among them.
import { memoized, cached } from '../model/memoize';
import { innerGraphs, type Model, type Operation, type Value } from '../model/model';
import { parameterName, type Operator } from '../model/operator';
import { elementCount } from '../model/tensor/tensor';
import { unpackedShape } from './dequantize';
import { known, unlessUnknown } from './errors';
import type { SharedOperator } from './operators';
import { operandAt, sharedNodeOf, usesOf, type Operand } from './roles';
import { isOptimizerState } from './training';

/** The names of inputs that say how a weight is quantized, or what shape or range a result has. */
const SETTING = new RegExp(
  [
    /zero_?points?|[a-z\d]_?scales?$|^scales$|^scale(_|[aby]$)|^absmax$|^g_idx$/,
    /^(offset_w|(anti)?quant_offset)$/,
    /shape|sizes?$|^roi$|^constant_values?$|^pad(s|dings?)?$|^(strides|dilations|groups|axes)$/,
    /^(min|max)(_|$)|_(min|max)$|threshold$|_lens$|lengths?$|^seqlens/,
    /mask|^(cos|sin)_cache$|^init(ial)?_[hc]$|_state$/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);

/** The scale's name in operators that have a normalization fused into them. */
const NORMALIZATION_SCALE = /(ln|norm)\d?_?scale/i;

/** A mask is cut to the length of the sequence, or compared. */
const ON_MASKS: readonly SharedOperator[] = ['slice', 'stridedSlice', 'equal', 'where'];

/** Whether an input only configures its operation, as a shape, a scale or a zero point does. */
export function isSetting(model: Model, operation: Operation, position: number): boolean {
  if (model.parameterRules?.isConstantOperand?.(model, operation, position)) return true;
  if (model.parameterRules?.isFusedOperand?.(model, operation, position)) return false;
  // The names of what these take are the author's, not the operator's.
  if (innerGraphs(operation).length > 0) return false;
  const node = sharedNodeOf(model, operation);
  return node ? !operandAt(node, position) : isSettingByName(operation, position);
}

/**
 * The parameters in a stored value, where they are not its elements: more if it is packed, fewer
 * if it is padded, 0 if it is no parameter. NaN if it is packed in a way that cannot be told.
 */
export function parametersIn(model: Model, value: Value): number | undefined {
  if (isOptimizerState(value.name) || isStoredMask(model, value)) return 0;
  return model.parameterRules?.countIn?.(model, value) ?? countPacked(model, value);
}

/** A causal mask is stored as 1×1×n×n: the same for each batch and head. */
function isStoredMask(model: Model, value: Value): boolean {
  const [batch, heads, rows, columns, more] = value.layout?.shape ?? [];
  const isSquare = batch === 1 && heads === 1 && rows > 1 && rows === columns && more === undefined;
  const isPicked = ({ operator }: Operand): boolean => ON_MASKS.includes(operator);
  const uses = isSquare ? [...usesOf(model, value.id)] : [];
  return uses.length > 0 && uses.every(isPicked);
}

/** An operator without a shared meaning has only its parameters' names to go by. */
function isSettingByName(operation: Operation, position: number): boolean {
  const { kind } = operation.operator;
  if (position === 0) return false;
  if (kind === 'quantization') return true;
  if (kind === 'control') return false;
  const { operator, inputNames } = operation;
  const name = inputNames?.[position] ?? parameterName(operator.inputs, position);
  return isSettingOf(operator)(name);
}

const isSettingOf = memoized(({ kind }: Operator) =>
  cached((name: string) => namesConstantOperand(name.replace(/\[\d+\]$/, ''), kind)),
);

function namesConstantOperand(name: string, kind: Operator['kind']): boolean {
  // Elsewhere a scale is learned, as a normalization's is.
  if (name.toLowerCase() === 'scale') return kind === 'layer' || kind === 'attention';
  return SETTING.test(name) && !NORMALIZATION_SCALE.test(name);
}

function countPacked(model: Model, value: Value): number | undefined {
  const type = value.layout?.elementType;
  if (type !== 'uint8' && type !== 'int8') return undefined;
  for (const use of usesOf(model, value.id)) {
    if (!use.node.has(`${use.role}Bits`)) continue;
    const count = unlessUnknown(() => elementCount(unpackedShape(known(value.tensor), use))) ?? NaN;
    return Number.isSafeInteger(count) && count >= 0 ? count : NaN;
  }
  return undefined;
}
