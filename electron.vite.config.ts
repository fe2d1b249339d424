import fs from 'node:fs';
import path from 'node:path';
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'electron-vite';
import type { Plugin, Rolldown } from 'vite';

// On a busy machine the bundler would print a profile of itself amid the app's output.
const checks = { bundlerTimings: false };

// The notices of the libraries that are bundled, which their licences ask for.
const license = { fileName: 'licenses.md' };

/** ONNX Runtime's packages have no licence file. Their terms are the MIT ones that Netloupe has too. */
const runtimeLicense: Plugin = {
  name: 'runtime-license',
  writeBundle({ dir = '' }) {
    const notice = fs
      .readFileSync('LICENSE', 'utf8')
      .replace(/^Copyright .*/m, 'Copyright (c) Microsoft Corporation');
    const file = path.join(dir, license.fileName);
    const notices = fs.readFileSync(file, 'utf8');
    fs.writeFileSync(file, notices.replace(/^## onnxruntime-.*\n/gm, `$&\n${notice}`));
  },
};

const isOfShell = (id: string): boolean => /electron[\\/]shell[\\/]/.test(id);

/**
 * Node takes a millisecond or two for each file, and by default a start would load over sixty. Each
 * group takes with it what it imports, unless an earlier one has that.
 */
const codeSplitting: Rolldown.CodeSplittingOptions = {
  groups: [
    {
      name: (id, graph) =>
        !isOfShell(id) && graph.getModuleInfo(id)?.importers.some(isOfShell) ? 'base' : null,
    },
    { name: 'recognisers', test: /electron[\\/]document[\\/]open[\\/]/ },
    { name: 'engine', test: /electron[\\/](document[\\/]document\.ts|io[\\/]|model[\\/])/ },
  ],
};

export default defineConfig({
  main: {
    plugins: [runtimeLicense],
    build: {
      // The command line runs this same build in plain Node.
      target: 'node20',
      externalizeDeps: false,
      license,
      rollupOptions: {
        input: {
          main: 'electron/shell/main.ts',
          'utility-process': 'electron/shell/utility-process.ts',
          cli: 'electron/cli/main.ts',
          worker: 'electron/document/worker/worker.ts',
          'sides-worker': 'electron/document/worker/sides-worker.ts',
          'runtime-worker': 'electron/export/run/runtime-worker.ts',
        },
        output: { codeSplitting, comments: false },
        checks,
      },
    },
  },
  preload: {
    build: {
      externalizeDeps: false,
      rollupOptions: {
        input: { preload: 'electron/shell/preload.ts' },
        // A sandboxed preload cannot be an ES module.
        output: { format: 'cjs', entryFileNames: '[name].cjs' },
      },
    },
  },
  renderer: {
    root: 'renderer',
    plugins: [svelte({ configFile: false })],
    resolve: { alias: { $contract: path.resolve('electron/contract') } },
    build: {
      minify: true,
      license,
      // The content security policy allows no data: addresses.
      assetsInlineLimit: 0,
      rollupOptions: {
        input: path.resolve('renderer/index.html'),
        // Has V8 compile the whole script as it loads, and not piece by piece as a model opens.
        output: { postBanner: '//# allFunctionsCalledOnLoad' },
        checks,
      },
    },
  },
});
