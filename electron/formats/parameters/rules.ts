// The rules that formats share, since they name an operator's inputs and an optimizer's state alike.
import { memoized, cached } from '../../model/memoize';
import type { ParameterRules } from '../../model/model';
import { innerGraphs, type Model, type Operation, type Value } from '../../model/model';
import { parameterName, type Operator } from '../../model/operator';
import { Operands, unlessUnknown } from '../macs/operands';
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

/** The elements of the weight that an operator unpacks from an input at one of these positions. */
export interface Packing {
  readonly positions: readonly number[];
  count(operands: Operands, position: number): number;
}

interface FormatRules extends ParameterRules {
  /** How weights are packed, by the operator's name. */
  readonly packings?: Readonly<Record<string, Packing>>;
}

/** The shared rules, with a format's own. */
export function parameterRulesWith(own: FormatRules = {}): ParameterRules {
  const packings = new Map(Object.entries(own.packings ?? {}));
  return {
    hasVariables: own.hasVariables,
    countUnstored: own.countUnstored,
    isConstantOperand: (model, operation, position) =>
      isUsualConstantOperand(operation, position) ||
      !!own.isConstantOperand?.(model, operation, position),
    countIn: (model, value) =>
      isOptimizerState(value.name)
        ? 0
        : (own.countIn?.(model, value) ?? countPacked(model, value, packings)),
  };
}

function isUsualConstantOperand(operation: Operation, position: number): boolean {
  const { kind } = operation.operator;
  if (position === 0) return false;
  if (kind === 'quantization') return true;
  // The names of what these take are the author's, not the operator's.
  if (kind === 'control' || innerGraphs(operation).length > 0) return false;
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

function countPacked(
  model: Model,
  { id, users }: Value,
  packings: ReadonlyMap<string, Packing>,
): number | undefined {
  for (const user of users) {
    const operation = model.operations[user];
    const packing = packings.get(operation.operator.name);
    const position = packing?.positions.find((each) => operation.inputs[each] === id);
    if (!packing || position === undefined) continue;
    const operands = new Operands(model, operation);
    const count = unlessUnknown(() => packing.count(operands, position)) ?? NaN;
    return Number.isSafeInteger(count) && count >= 0 ? count : NaN;
  }
  return undefined;
}
