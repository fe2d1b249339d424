import { expect, test } from 'vitest';
import { scratchFile } from '../support/scratch';
import { gguf, named, transformerNames, upTo } from '../support/weight-files';
import { find, inspector, launchWith, rowsOf, selection, textOf } from './app';

test('a file without a graph has its vocabulary browsed, and a tensor found', async () => {
  const metadata = { 'tokenizer.tokens': upTo(5000).map((index) => `token${index}`) };
  const tensors = named(transformerNames(upTo(12)));
  const { page } = await launchWith(scratchFile('model.gguf', gguf({ metadata, tensors })));
  await textOf(page.getByRole('contentinfo')).toContain('98 tensors, no graph');

  await inspector(page).getByRole('button', { name: 'Browse all' }).click();
  const tokens = rowsOf(page, 'tokenizer.tokens');
  await tokens.first().click();
  await page.keyboard.press('End');
  await textOf(tokens.last()).toContain('token4999');
  await page.getByRole('textbox', { name: 'Filter tokenizer.tokens' }).fill('n1234');
  await textOf(tokens.first()).toMatch(/^1234\s+token1234$/);

  await find(page, 'layers.10.mlp.up');
  await expect.poll(() => selection(page)).toMatchObject({ tree: 'up.weight', crumb: 'up.weight' });
});
