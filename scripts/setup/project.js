import fs from 'node:fs';
import path from 'node:path';
import { ROOT, TO_STDERR, fail, note, npm, run, tool } from './process.js';
import { whenChanged } from './step.js';

async function ensurePackages() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    fail(`Node 20.19 or later is needed, and this is ${process.versions.node}.`);
  }
  await whenChanged({ inputs: ['package-lock.json'], output: 'node_modules' }, () => {
    if (hasNpmJustInstalled()) return;
    note('installing packages');
    npm(['ci', '--include=dev']);
  });
}

/** An `npm ci` or `npm install` in this folder ends by running `prepare`, which leads here. */
function hasNpmJustInstalled() {
  const { npm_command, npm_config_global, npm_config_local_prefix } = process.env;
  return (
    (npm_command === 'ci' || npm_command === 'install') &&
    npm_config_global !== 'true' &&
    npm_config_local_prefix === path.resolve(ROOT) &&
    fs.existsSync(path.join(ROOT, 'node_modules/electron-vite'))
  );
}

/** Installs the packages, then makes the protobuf decoders and the tables. */
export async function ensureGenerated() {
  await ensurePackages();
  const inputs = [
    'package-lock.json',
    'electron-builder.yml',
    'proto',
    'scripts/generate',
    'resources/paddle-to-onnx.yaml',
  ];
  await whenChanged({ inputs, output: 'generated' }, async () => {
    note('generating code');
    const output = path.join(ROOT, 'generated');
    fs.rmSync(output, { recursive: true, force: true });
    fs.mkdirSync(output);
    (await import('../generate/decoders.js')).writeDecoders(output);
    (await import('../generate/file-types.js')).writeFileTypes(output);
    await (await import('../generate/fonts.js')).writeFonts(output);
    (await import('../generate/renderer.js')).writeRenderer(output);
    (await import('../generate/paddle-to-onnx.js')).writeConversionTable(output);
  });
  const tables = ['resources/mappings', 'scripts/generate/mappings.js'];
  await whenChanged({ inputs: tables, output: 'generated/mappings' }, async () => {
    (await import('../generate/mappings.js')).writeMappings(path.join(ROOT, 'generated/mappings'));
  });
}

export async function ensureBuild() {
  await ensureGenerated();
  const inputs = [
    'generated/.inputs',
    'package.json',
    'electron.vite.config.ts',
    'electron',
    'renderer',
    'resources',
  ];
  await whenChanged({ inputs, output: 'out' }, () => {
    note('building');
    run([...tool('electron-vite'), 'build', '--logLevel', 'warn'], TO_STDERR);
    fs.chmodSync(path.join(ROOT, 'out/main/cli.js'), 0o755);
  });
}
