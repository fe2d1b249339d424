// Steps that the window and the packaged app both go through.
import type { Page } from 'playwright-core';
import { expectSelected, textOf } from './app';

export const findings = (page: Page) => page.getByRole('region', { name: 'Findings of the run' });

/** In a window that shows `NAN_AT_SECOND_LOG`. */
export async function findTheNan(page: Page) {
  await page.getByRole('tab', { name: 'Run' }).click();
  await textOf(findings(page)).toMatch(/generated: normal noise/);
  await findings(page).getByRole('button', { name: 'Run', exact: true }).click();
  await page.getByRole('button', { name: 'Go to the first NaN or Inf' }).click();
  await expectSelected(page, 'main / unsafe');
}

/** In a window that compares `layers` with its sabotaged twin. */
export async function findTheSabotagedLayer(page: Page) {
  await page.getByRole('tab', { name: 'Run' }).click();
  await findings(page).getByRole('button', { name: 'Run Both' }).click();
  await page.getByRole('button', { name: 'Go to where they part' }).click();
  await expectSelected(page, 'main / layer1');
}
