import { halvesOf, rotary } from '../../support/blocks';
import { OPERATORS, input, resultsOf, weight } from '../../support/expressions';
import { recognises, rejects } from './outline';

const { Add, Concat, Mul, Neg, RotaryEmbedding, Sin, Sub } = OPERATORS;

const x = input(1, 4, 5, 8);
const other = input(1, 4, 5, 8);
const [cos, sin] = [weight(5, 8), weight(5, 8)];
const [first, second] = halvesOf(x, 8);

const join = (a, b) => Concat(a, b, { axis: -1 });
const mix = (plain, rotated) => Add(Mul(plain, cos), Mul(rotated, sin));
const [left, right] = resultsOf(2, 'Split', x, { axis: -1, num_outputs: 2 });

const real = Sub(Mul(first, cos), Mul(second, sin));
const imaginary = Add(Mul(second, cos), Mul(first, sin));

const TITLE = 'Rotary embedding';

recognises('rotary', [
  ['by rotated halves', rotary(x, 8, [cos, sin]), TITLE],
  ['negated by a product', mix(x, join(Mul(second, -1), first)), TITLE],
  ['with halves from one split', mix(x, join(Neg(right), left)), TITLE],
  ['as a complex product', join(real, imaginary), TITLE],
  ['without the work on its angles', rotary(x, 8, [input(), Sin(input())]), TITLE, ['Sin']],
  ['fused', RotaryEmbedding(x, cos, sin), TITLE],
]);

rejects(
  ['rotary'],
  [
    ['halves that are swapped, but not negated', mix(x, join(second, first))],
    ['a half that is doubled, not negated', mix(x, join(Mul(second, 2), first))],
    ['one half twice', mix(x, join(Neg(first), first))],
    ['halves of two values', mix(x, join(Neg(second), halvesOf(other, 8)[0]))],
    ['added to another value', mix(other, join(Neg(second), first))],
    ['two sums', join(Add(Mul(first, cos), Mul(second, sin)), imaginary)],
    ['halves that do not cross', join(real, Add(Mul(first, cos), Mul(first, sin)))],
  ],
);
