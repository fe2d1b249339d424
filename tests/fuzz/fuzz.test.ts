import { expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch';
import { Campaign } from './campaign';
import { SEEDS } from './seeds';

const INPUTS_OF_A_SEED = 6;

test('every seed opens before it is damaged', async () => {
  const campaign = new Campaign(SEEDS, scratchFolder());
  for (const seed of SEEDS) expect(await campaign.runIntact(seed), seed.name).toBe('opened');
});

test('a damaged input ends in a model that can be used, or in a clear refusal', async () => {
  const campaign = new Campaign(SEEDS, scratchFolder());
  const inputs = INPUTS_OF_A_SEED * SEEDS.length;
  const counts = { opened: 0, refused: 0 };
  for (let input = 0; input < inputs; input++) {
    const outcome = await campaign.run(input).catch((reason) => {
      throw new Error(`Repeat it with: npm run fuzz -- --from ${input} --inputs 1`, { reason });
    });
    counts[outcome]++;
  }
  // Damage that is always too light or always too heavy would try little.
  expect(Math.min(counts.opened, counts.refused)).toBeGreaterThan(inputs / 5);
});
