import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { RUNTIME, dropFiles, expectSelected, find, until } from '../e2e/app';
import { modelFile } from '../e2e/models';
import { findTheNan, findTheSabotagedLayer } from '../e2e/run';
import { NAN_AT_SECOND_LOG, SABOTAGED_SCALES, layers } from '../support/run-models';
import { scratchFile, scratchFolder } from '../support/scratch';
import { PACKAGE, SANDBOX, launchPackaged } from './app';

/** The kinds of request, look-up and socket in a log of Chromium's, failed ones included. */
function trafficIn(netLog: string) {
  const { constants, events } = JSON.parse(fs.readFileSync(netLog, 'utf8'));
  const occurring = new Set(events.map(({ type }) => type));
  return Object.keys(constants.logEventTypes)
    .filter((name) => occurring.has(constants.logEventTypes[name]))
    .filter((name) => /^(REQUEST|URL_REQUEST|HOST_RESOLVER|SOCKET|TCP|UDP)_/.test(name));
}

test('opening, searching, running and closing make no network request', async () => {
  const netLog = path.join(scratchFolder(), 'net.json');
  const model = modelFile('m.onnx', NAN_AT_SECOND_LOG);
  const { page, close } = await launchPackaged([`--log-net-log=${netLog}`, model]);
  await until(page, 'ready');
  await find(page, 'shift');
  await expectSelected(page, 'main / shift');
  await findTheNan(page);
  await close();
  expect(trafficIn(netLog)).toEqual([]);
});

test('comparing two runs makes none either', async () => {
  const netLog = path.join(scratchFolder(), 'net.json');
  const files = [modelFile('a.onnx', layers()), modelFile('b.onnx', layers(SABOTAGED_SCALES))];
  fs.utimesSync(files[0], 1, 1);
  const { page, close } = await launchPackaged([`--log-net-log=${netLog}`]);
  await until(page, 'empty');
  await dropFiles(page, ...files);
  await findTheSabotagedLayer(page);
  await close();
  expect(trafficIn(netLog)).toEqual([]);
});

test('the log does show the request of an app that makes one', async () => {
  const server = http.createServer((_request, response) => response.end());
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const entry = scratchFile(
    'talker.cjs',
    `const { app, net } = require('electron');
     app.whenReady().then(() => net.fetch('http://127.0.0.1:${server.address()['port']}')).then(() => app.quit());`,
  );
  const profile = scratchFolder();
  const netLog = path.join(profile, 'net.json');
  const switches = [`--user-data-dir=${profile}`, `--log-net-log=${netLog}`, ...SANDBOX];
  const onlyLoopback = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';
  await promisify(execFile)(RUNTIME, [entry, ...switches, onlyLoopback]);
  expect(trafficIn(netLog)).toContain('URL_REQUEST_START_JOB');
});

// Node has a network stack of its own, which Chromium's log does not see.
test('the code loads none of Node’s network modules', () => {
  const code = fs.readFileSync(path.join(PACKAGE, 'resources/app.asar'), 'latin1');
  const loaded = code.matchAll(/(?:from |import ?\(?|require\()["'](?:node:)?(\w+)["'/]/g);
  const modules = [...new Set([...loaded].map(([, name]) => name))];
  expect(modules).toContain('worker_threads');
  expect(modules.filter((name) => /^(net|tls|dns|dgram|http[s2]?)$/.test(name))).toEqual([]);
});
