import fc from 'fast-check';
import { controlsOf } from '../../electron/contract/picture/controls';
import * as views from '../../electron/contract/picture/view';
import { drawPicture } from '../support/documents';
import { boxesOf } from '../support/pictures';

const OPERATORS = ['Relu', 'Add', 'Mul', 'Conv', 'Reshape', 'Quantized', 'If'];

/** One operation: what it is, how far back its arguments lie, and which submodule it is in. */
const steps = fc.record({
  operator: fc.constantFrom(...OPERATORS, 'Relu', 'Add', 'Add'),
  reach: fc.tuple(fc.nat(2), fc.nat(9)),
  second: fc.constantFrom('near', 'near', 'near', 'near', 'near', 'mask', 'own input', 'far'),
  module: fc.constantFrom('', '', '/a', '/a', '/b', '/b/c'),
  isOutput: fc.integer({ min: 0, max: 12 }).map((n) => n === 0),
});

/** A body that is written out several times, each copy reading the last one or the same value. */
const sections = fc.record({
  body: fc.array(steps, { minLength: 1, maxLength: 9 }),
  copies: fc.integer({ min: 1, max: 7 }),
  isParallel: fc.boolean(),
  isNamed: fc.boolean(),
});

/** Graphs with repeats, skips, shared inputs, noise and subgraphs, and names that may mislead. */
export const randomModels = fc
  .tuple(fc.array(sections, { minLength: 1, maxLength: 5 }), fc.boolean())
  .map(([all, isReversed]) => {
    const lines = ['input x, mask', 'weight scale: float32[]'];
    const results = ['x'];
    all.forEach(({ body, copies, isParallel, isNamed }, section) => {
      const entry = results.at(-1);
      const ends = [];
      for (let copy = 0; copy < copies; copy++) {
        const local = [isParallel ? entry : results.at(-1)];
        for (const step of body) {
          const result = `v${results.length}`;
          const name = isNamed ? `/s${section}.${copy}${step.module}/${result}: ` : '';
          lines.push(...statementsFor(step, name, result, local, results));
          local.push(result);
          results.push(result);
        }
        ends.push(results.at(-1));
      }
      if (!isParallel) return;
      lines.push(`v${results.length} = Sum(${ends})`);
      results.push(`v${results.length}`);
    });
    lines.push(`output ${results.at(-1)}`);
    return (isReversed ? lines.toReversed() : lines).join('\n');
  });

function statementsFor({ operator, reach, second, isOutput }, name, result, local, results) {
  const back = (values, distance) => values.at(-1 - (distance % values.length));
  const a = back(local, reach[0] === 2 ? 1 : 0);
  const others = { mask: 'mask', 'own input': `in_${result}`, far: back(results, 3 * reach[1]) };
  const b = others[second] ?? back(local, reach[1]);
  const statements = {
    Relu: [`${name}${result} = Relu(${a})`],
    Conv: [`weight w${result}: float32[2, 2]`, `${name}${result} = Conv(${a}, w${result})`],
    Reshape: [
      `s${result} = Shape(${b})`,
      `c${result} = Constant(value=int64[1] = [1])`,
      `t${result} = Concat(s${result}, c${result})`,
      `${name}${result} = Reshape(${a}, t${result})`,
    ],
    Quantized: [
      `q${result} = QuantizeLinear(${a}, scale)`,
      `d${result} = DequantizeLinear(q${result}, scale)`,
      `${name}${result} = Tanh(d${result})`,
    ],
    If: [
      `${name}${result} = If(${a}, then_branch={ t${result} = Neg(${b}); output t${result} }, ` +
        `else_branch={ e${result} = Abs(${a}); output e${result} })`,
    ],
  }[operator] ?? [`${name}${result} = ${operator}(${a}, ${b})`];
  if (second === 'own input') statements.push(`input ${b}`);
  if (isOutput) statements.push(`output ${result}`);
  return statements;
}

const FOLDING = ['fold', 'fold', 'fold', 'control', 'control', 'more', 'less', 'all', 'turn'];
const SWITCHES = ['showsConstants', 'showsShapeArithmetic', 'showsQuantization', 'groups'];

/** What a user might do, each with a number that picks the box or the button. */
export const randomActions = fc.array(
  fc.tuple(fc.constantFrom(...FOLDING, ...FOLDING, ...SWITCHES), fc.nat()),
  {
    maxLength: 6,
  },
);

export function viewAfter(document, actions) {
  let view = document.api.diagram.firstView();
  for (const [action, number] of actions)
    view = act(action, number, view, drawPicture(document, view));
  return view;
}

function act(action, number, view, picture) {
  const pick = (items) => items[number % items.length];
  const boxes = boxesOf(picture);
  switch (action) {
    case 'fold': {
      const box = pick(boxes.filter(({ foldKey }) => foldKey));
      return box ? views.withFold(view, box.foldKey, !box.isOpen) : view;
    }
    case 'control':
      return pick(boxes.flatMap(({ index }) => controlsOf(picture, index)))?.apply(view) ?? view;
    case 'more':
      return views.withLevelMore(view, picture);
    case 'less':
      return views.withLevelLess(view, picture);
    case 'all':
      return views.withAllFolds(view, number % 2 === 0);
    case 'turn':
      return views.withDirection(view, 'right');
    case 'groups':
      return views.withGroups(view, !view.showsGroups);
    default:
      return views.withNoise(view, action, !view[action]);
  }
}
