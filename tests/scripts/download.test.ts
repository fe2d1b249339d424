// Every address here is a server of the test's own, on loopback.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { watchedFetch } from '../../scripts/setup/watched-fetch.js';
import { scratchFolder } from '../support/scratch';
import { zipOf } from '../support/zip';

const ARCHIVE = zipOf({ electron: 'runtime', version: '45.0.0' });

async function serve(listener?: http.RequestListener) {
  const server = http.createServer(listener).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  return { server, host: `127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** Runs Electron's real installer in a package whose only release is `ARCHIVE`. */
async function download(mirror: string, variables = {}) {
  const checksum = createHash('sha256').update(ARCHIVE).digest('hex');
  const folder = scratchFolder({
    'install.js': fs.readFileSync('node_modules/electron/install.js'),
    'package.json': '{"version": "45.0.0"}',
    'checksums.json': JSON.stringify({ 'electron-v45.0.0-linux-x64.zip': checksum }),
  });
  const env = {
    NODE_PATH: path.resolve('node_modules'),
    ELECTRON_MIRROR: mirror,
    ELECTRON_INSTALL_PLATFORM: 'linux',
    ELECTRON_INSTALL_ARCH: 'x64',
    electron_config_cache: path.join(folder, 'cache'),
    ...variables,
  };
  const args = ['scripts/setup/download-electron.js', folder];
  return { folder, ...(await promisify(execFile)(process.execPath, args, { env })) };
}

test('the download shows its progress, and installs the runtime', async () => {
  const { host } = await serve((_request, response) => response.end(ARCHIVE));
  const { folder, stdout } = await download(`http://${host}/`);
  expect(stdout).toBe('netloupe: downloaded 0 of 0 MB\n');
  expect(fs.readFileSync(path.join(folder, 'dist/electron'), 'utf8')).toBe('runtime');
});

test('it goes through HTTPS_PROXY', async () => {
  const [mirror, proxy] = [await serve(), await serve()];
  const tunnels = [];
  proxy.server.on('connect', (request, socket) => {
    tunnels.push(request.url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  const attempt = download(`https://${mirror.host}/`, { HTTPS_PROXY: `http://${proxy.host}` });
  await expect(attempt).rejects.toMatchObject({ code: 1 });
  expect(tunnels).toEqual([mirror.host]);
});

test('a connection that is dropped ends it at once, with the reason', async () => {
  const { host } = await serve((request) => request.socket.destroy());
  await expect(download(`http://${host}/`)).rejects.toThrow('other side closed');
});

test('a slow download may take any time, and only a stalled one is given up', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let source: ReadableStreamDefaultController;
  const slowFetch = async (_url, { signal }) => {
    signal.onabort = () => source.error(signal.reason);
    return new Response(new ReadableStream({ start: (controller) => void (source = controller) }));
  };
  const progress = [];
  const response = await watchedFetch(slowFetch, 60_000, (bytes) => progress.push(bytes))('');
  const outcome = response.arrayBuffer().catch((error) => error.message);
  for (let step = 0; step < 20; step++) {
    await vi.advanceTimersByTimeAsync(50_000);
    source.enqueue(new Uint8Array(5));
  }
  await vi.advanceTimersByTimeAsync(61_000);
  expect([progress.at(-1), await outcome]).toEqual([100, 'nothing arrived for 60 s']);
});
