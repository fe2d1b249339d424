// One network, as each format writes it: a 3×16×16 image, 8 filters of 3×3 with stride 2, ReLU,
// a maximum over 2×2, a dense layer of 128 to 10, and softmax.
import { expect, test } from 'vitest';
import { costOf } from '../../electron/analysis/cost/cost';
import { completeAssumptions } from '../../electron/analysis/cost/open-sizes';
import { NO_ASSUMPTIONS } from '../../electron/contract/assumptions';
import { finish } from '../../electron/model/job';
import { sizesIn } from '../../electron/model/value-type';
import { sharedOperatorOf } from '../../electron/semantics/roles';
import { inferTypes } from '../../electron/semantics/shapes/infer';
import { withoutShapes } from '../support/recovery';

const networks = Object.entries(import.meta.glob('./networks/*.ts', { eager: true }));

const MACS = 8 * 8 * 8 * (3 * 3 * 3) + 128 * 10;
const PARAMETERS = 8 * (3 * 3 * 3 + 1) + 10 * (128 + 1);

/** A result's sizes with the channels first, whichever way the format orders them. */
function shapeOf(model, typing, wanted: string) {
  const { outputs } = model.operations.find((each) => sharedOperatorOf(model, each) === wanted);
  const sizes = sizesIn(typing.typeOf(outputs[0]));
  const isChannelsLast = sizes.length === 4 && sizes[1] === sizes[2];
  return isChannelsLast ? [sizes[0], sizes[3], sizes[1], sizes[2]] : sizes;
}

test.each(networks)(
  '%s has the shapes, MACs and parameters of all the others',
  async (_, built) => {
    const model = withoutShapes(await built.model());
    const infer = (sizes) => inferTypes(model, sizes);
    const { assumptions } = finish(completeAssumptions(model, NO_ASSUMPTIONS, infer));
    const typing = finish(infer(assumptions));
    expect(['conv', 'maxPool', 'softmax'].map((each) => shapeOf(model, typing, each))).toEqual([
      [1, 8, 8, 8],
      [1, 8, 4, 4],
      [1, 10],
    ]);

    const { totals, conflicts } = finish(costOf(model, NO_ASSUMPTIONS));
    expect(conflicts).toEqual([]);
    expect(totals).toMatchObject({ macs: MACS, parameters: PARAMETERS, unestimated: 0 });
  },
);
