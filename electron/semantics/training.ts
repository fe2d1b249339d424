// Finds the parts that exist only for training. Converters keep these names in any format.
import type { Model, Operation, OperationId } from '../model/model';
import type { Operator } from '../model/operator';

/** The names under which each framework's optimizers keep their state. */
const OPTIMIZER_STATE = [
  // TensorFlow 2, then 1.
  /^(optimizer|keras_api|save_counter)[/.]|\/\.OPTIMIZER_SLOT\//,
  /\/(Adam|AdamW|Adamax|Adadelta|Adagrad|Ftrl|Momentum|Nadam|RMSProp)(_\d+)?($|[[:])/,
  /\/(adam_[mv]|ExponentialMovingAverage)($|[[:])/,
  /^(global_step|learning_rate(_\d+)?|beta[12]_power)($|:)/,
  // Paddle, MindSpore and PyTorch.
  /_(moment[12]?|velocity|beta[12]_pow_acc)_\d+$/,
  /(^|:)(moment[12s]|accum|adam_[mv])\./,
  /\.(exp_avg(_sq)?|momentum_buffer)$/,
];
const ANY_OPTIMIZER_STATE = new RegExp(OPTIMIZER_STATE.map(({ source }) => source).join('|'));

const OPTIMIZER =
  /^(Resource)?(Sparse)?Apply(?!Rotary)|^(adam[wx]?|adamax|adagrad|adadelta|adamweightdecay|lamb|momentum|rmsprop|sgd)_?$/i;
const SETS_OR_SAVES = /^(Assign|AssignVariableOp|Save|SaveV2|SaveSlices|IsVariableInitialized)$/;
const GRADIENT_SCOPE = /(^|\/)gradient(s|_tape)(_\d+)?\//i;

export function isOptimizerState(name: string): boolean {
  return ANY_OPTIMIZER_STATE.test(name);
}

export function isOptimizer({ operator }: Operation): boolean {
  return OPTIMIZER.test(operator.name);
}

/** Without an optimizer, a gradient is what the model is there to compute. */
export function findTraining({ columns, operations }: Model): OperationId[] {
  const setsOrSaves = ({ name }: Operator): boolean => SETS_OR_SAVES.test(name);
  if (!columns.operators.some(({ name }) => OPTIMIZER.test(name)))
    return columns.operationsWhere(setsOrSaves);
  const isGradient = ({ name, scope, operator }: Operation): boolean =>
    operator.name.endsWith('_grad') || GRADIENT_SCOPE.test(`${scope?.[0]}/${name}`);
  return operations
    .filter((each) => setsOrSaves(each.operator) || isOptimizer(each) || isGradient(each))
    .map(({ id }) => id);
}
