import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { _electron } from 'playwright-core';
import { ROOT, isRoot } from '../setup/process.js';

const SHOTS = [
  {
    name: 'onnx',
    sample: 'bert-1k.onnx',
    theme: 'light',
    select: 'main_graph / layer.0–11 / layer.0 / attention',
  },
  {
    name: 'coreml',
    sample: 'transformer.mlpackage',
    theme: 'dark',
    select: 'program / prefill / block / linear_7_cast_fp16',
  },
];

const [executablePath] = process.argv.slice(2);

for (const { name, sample, theme, select } of SHOTS) {
  const profile = fs.mkdtempSync(path.join(os.tmpdir(), 'netloupe-'));
  fs.writeFileSync(path.join(profile, 'settings.json'), JSON.stringify({ version: 1, theme }));
  const switches = [`--user-data-dir=${profile}`, ...(isRoot ? ['--no-sandbox'] : [])];
  const file = path.join(ROOT, 'resources/samples', sample);
  const args = [ROOT, ...switches, file, `--select=${select}`];
  const app = await _electron.launch({ executablePath, args });

  const page = await app.firstWindow();
  await page.getByRole('region', { name: 'Structure path' }).waitFor();
  // The camera glides to the selection.
  await page.waitForTimeout(1000);
  await page.screenshot({ path: path.join(ROOT, 'docs/images', `${name}.png`) });
  await app.close();
  fs.rmSync(profile, { recursive: true, force: true });
}
