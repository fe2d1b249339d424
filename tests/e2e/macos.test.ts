// The real app, told that it runs on a Mac. What macOS itself then does is not shown here.
import { expect, test } from 'vitest';
import { expectSelected, find, launchWith, until } from './app';
import { modelFile } from './models';

test('as on a Mac: Control-click, menu keys under a dialog, and a second launch', async () => {
  const { app, page } = await launchWith(modelFile('model.onnx'));
  await page.addInitScript(() => Object.defineProperty(navigator, 'userAgent', { value: 'Mac' }));
  await page.reload();
  await until(page, 'ready');
  const reload = () =>
    app.evaluate(({ Menu }) => {
      const { enabled, accelerator } = Menu.getApplicationMenu().getMenuItemById('reload');
      return { enabled, accelerator };
    });

  await page.keyboard.press('Meta+Shift+P');
  await expect.poll(reload).toEqual({ enabled: false, accelerator: 'CmdOrCtrl+R' });
  await page.keyboard.press('Escape');
  await expect.poll(reload).toMatchObject({ enabled: true });

  await app.evaluate(({ Menu }) => void (Menu.prototype.popup = () => {}));
  await page.getByRole('combobox', { name: 'Find anything' }).focus();
  await find(page, 'clip');
  await expectSelected(page, 'main / clip');
  const canvas = page.locator('main canvas').first();
  const { x, y } = await canvas.boundingBox();
  const onNothing = { button: 0, ctrlKey: true, clientX: x + 3, clientY: y + 3 };
  await canvas.evaluate(
    (target, init) =>
      target.dispatchEvent(new MouseEvent('contextmenu', { ...init, bubbles: true })),
    onNothing,
  );
  await expectSelected(page, '');

  const focused = await app.evaluate(({ app }) => {
    const { platform } = process;
    let options;
    app.focus = (given) => void (options = given);
    Object.defineProperty(process, 'platform', { value: 'darwin' });
    app.emit('second-instance', {}, [], '', { targets: [] });
    Object.defineProperty(process, 'platform', { value: platform });
    return options;
  });
  expect(focused).toEqual({ steal: true });
});
