import { layerNorm, rmsNorm, rootMeanSquare, standardized } from '../../support/blocks';
import { OPERATORS, input, operatorsOf, weight } from '../../support/expressions';
import { recognises, rejects } from './outline';

const { Add, Cast, Div, InstanceNormalization, LayerNormalization, Max, Mul, Pow } = OPERATORS;
const { Reciprocal, ReduceMean, ReduceSum, Reshape, RMSNormalization, Sqrt, Sub } = OPERATORS;
const { SkipLayerNormalization } = operatorsOf('com.microsoft.');

const x = input(1, 5, 32);
const other = input(1, 5, 32);
const image = input(1, 8, 6, 6);

const mean = (value) => ReduceMean(value, [-1]);
const meanSquare = Add(mean(Mul(x, x)), 1e-6);
const sumOfSquares = ReduceSum(Pow(x, 2), [-1]);
const wide = Cast(x, { to: 11 });

recognises('rms-norm', [
  ['times one over the root', rmsNorm(x, 32), 'RMSNorm'],
  ['of unknown shape', rmsNorm(input(), 32), 'RMSNorm'],
  ['over the root, without a scale', Div(x, rootMeanSquare(x)), 'RMSNorm'],
  ['times the reciprocal', Mul(x, Reciprocal(Sqrt(meanSquare))), 'RMSNorm'],
  ['times the power of −½', Mul(x, Pow(meanSquare, -0.5)), 'RMSNorm'],
  ['over the power of ½', Div(x, Pow(meanSquare, 0.5)), 'RMSNorm'],
  ['with a divided sum for the mean', Div(x, Sqrt(Add(Div(sumOfSquares, 32), 1e-6))), 'RMSNorm'],
  ['with a scaled sum for the mean', Div(x, Sqrt(Mul(sumOfSquares, 1 / 32))), 'RMSNorm'],
  ['in a wider type', Mul(weight(32), Cast(Div(wide, rootMeanSquare(wide)), { to: 1 })), 'RMSNorm'],
  ['fused', RMSNormalization(x, weight(32)), 'RMSNorm'],
  ['without the sum after it', Add(rmsNorm(x, 32), other), 'RMSNorm', ['Add']],
]);

function asTensorFlow() {
  const centre = mean(x);
  const factor = Mul(Reciprocal(rootMeanSquare(Sub(x, centre))), weight(32));
  return Add(Mul(x, factor), Sub(weight(32), Mul(centre, factor)));
}

function asFlax() {
  const centre = mean(x);
  const variance = Max(Sub(mean(Mul(x, x)), Mul(centre, centre)), 0);
  return Mul(Sub(x, centre), Reciprocal(Sqrt(Add(variance, 1e-6))));
}

recognises('layer-norm', [
  ['with a scale and a bias', layerNorm(x, 32), 'LayerNorm'],
  ['without either', standardized(x), 'LayerNorm'],
  ['over the channels of an image', standardized(image, [1]), 'LayerNorm'],
  ['over further axes of size 1', standardized(input(1, 32, 1, 1), [1, 2, 3]), 'LayerNorm'],
  ['as x·r + (β − mean·r)', asTensorFlow(), 'LayerNorm'],
  ['by the mean square less the squared mean', asFlax(), 'LayerNorm'],
  ['fused', LayerNormalization(x, weight(32), weight(32)), 'LayerNorm'],
  ['fused with a sum', SkipLayerNormalization(x, other, weight(32)), 'Add & LayerNorm'],
  ['without a second scale', Mul(layerNorm(x, 32), weight(32)), 'LayerNorm', ['Mul']],
]);

function inGroups(normalize) {
  const normalized = Reshape(normalize(Reshape(image, [1, 2, -1])), [1, 8, 6, 6]);
  return Add(Mul(normalized, weight(8, 1, 1)), weight(8, 1, 1));
}

const instanceNorm = (value) => InstanceNormalization(value, weight(2), weight(2));

recognises('group-norm', [
  ['an instance norm between reshapes', inGroups(instanceNorm), 'GroupNorm'],
  ['spelled out between reshapes', inGroups(standardized), 'GroupNorm'],
]);

rejects(
  ['rms-norm', 'layer-norm', 'group-norm'],
  [
    ['unit length, by a bare sum', Div(x, Sqrt(Add(sumOfSquares, 1e-6)))],
    ['a sum that is not divided by its length', Div(x, Sqrt(Div(sumOfSquares, 2)))],
    ['a mean of cubes', Div(x, Sqrt(Add(mean(Pow(x, 3)), 1e-6)))],
    ['a cube root', Div(x, Pow(meanSquare, 1 / 3))],
    ['the root of another value', Div(x, rootMeanSquare(other))],
    ['times the root', Mul(x, rootMeanSquare(x))],
    ['over the reciprocal of the root', Div(x, Pow(meanSquare, -0.5))],
    ['the root over the value', Div(rootMeanSquare(x), x)],
    ['a standard deviation alone', rootMeanSquare(Sub(x, mean(x)))],
    ['over the deviation, but not centred', Div(x, rootMeanSquare(Sub(x, mean(x))))],
    ['over height and width, as an instance norm', standardized(image, [2, 3])],
    ['over the batch, as a batch norm in training', standardized(input(16, 32), [0])],
    ['an instance norm without reshapes', instanceNorm(input(1, 2, 9))],
  ],
);
