import { once } from 'node:events';
import http from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { find, inspector, launchWith, selection } from './app';
import { RESIDUAL, modelFile } from './models';

/** A server of the test's own, which notes every request. */
async function listeningServer() {
  const requests: string[] = [];
  const server = http.createServer(({ url }, response) => {
    requests.push(url);
    response.end();
  });
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { requests, origin: `http://127.0.0.1:${server.address()['port']}` };
}

test('a model’s text stays text', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  const { page } = await launchWith(
    modelFile('model.onnx', RESIDUAL.replace('clip', `"${markup}"`)),
  );
  await find(page, 'onerror');
  await expect.poll(async () => (await selection(page)).crumb).toBe(markup);
  expect(await page.locator('img').count()).toBe(0);
});

test('the page has no Node, and neither it nor its session reaches a server', async () => {
  const { requests, origin } = await listeningServer();
  const { app, page } = await launchWith(modelFile('model.onnx'));

  const fromPage = await page.evaluate(
    async (url) => ({
      node: typeof globalThis.require + typeof globalThis.process,
      fetches: await fetch(url, { mode: 'no-cors' }).then(Boolean, () => false),
      opensWindows: window.open(url) !== null,
    }),
    `${origin}/page`,
  );
  expect(fromPage).toEqual({ node: 'undefinedundefined', fetches: false, opensWindows: false });

  const fromSession = await app.evaluate(
    ({ session }, url) => session.defaultSession.fetch(url).then(Boolean, () => false),
    `${origin}/session`,
  );
  expect(fromSession).toBe(false);

  const isHeldBack = await app.evaluate(({ BrowserWindow }, url) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    void webContents.executeJavaScript(`location.href = '${url}'`);
    return new Promise((resolve) => {
      webContents.once('will-navigate', (event) => resolve(event.defaultPrevented));
    });
  }, `${origin}/navigation`);
  expect(isHeldBack).toBe(true);

  await fetch(`${origin}/from-the-test`);
  expect(requests).toEqual(['/from-the-test']);
});

test('only an operator’s documentation is handed to the browser', async () => {
  const { app, page } = await launchWith(modelFile('model.onnx'), '--select=main / clip');
  const opened = await app.evaluateHandle(({ shell }) => {
    const addresses = [];
    shell.openExternal = async (address) => void addresses.push(address);
    return addresses;
  });

  await page.evaluate(() => {
    for (const address of ['https://onnx.ai.invalid/', 'file:///nowhere', 'no address']) {
      window['netloupe'].tell('openLink', [address]);
    }
  });
  await inspector(page)
    .getByRole('button', { name: /^ai\.onnx/ })
    .click();
  await expect.poll(() => opened.jsonValue()).toEqual([expect.stringMatching(/onnx__Relu\.html/)]);
});
