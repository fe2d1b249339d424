import { ROOT } from './process.js';

/**
 * Bundles TypeScript programs for Node, each as `NAME.mjs`.
 * @param {Record<string, string>} input Their sources, by name.
 * @param {string} outDir
 * @param {{ ssr?: import('vite').SSROptions, sourcemap?: boolean }} options
 */
export async function bundle(input, outDir, { ssr, sourcemap }) {
  // It is there only once the packages are installed.
  const { build } = await import('vite');
  await build({
    root: ROOT,
    configFile: false,
    logLevel: 'warn',
    ssr,
    build: {
      ssr: true,
      target: 'node20',
      outDir,
      sourcemap,
      rollupOptions: {
        input,
        output: { entryFileNames: '[name].mjs', chunkFileNames: '[name]-[hash].mjs' },
      },
    },
  });
}
