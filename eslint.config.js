import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** The folders under electron/. Each imports only from those after it. */
const LAYERS = [
  'shell',
  'cli',
  'document',
  'export',
  'diagram',
  'analysis',
  'hierarchy',
  'formats',
  'semantics',
  'model',
  'io',
  'contract',
];

/** Only these are linted with their types. */
const SOURCES = ['{electron,renderer}/**/*.{ts,svelte}'];

const NO_ELECTRON = { regex: '^electron(/|$)', message: 'Only shell/ imports electron.' };
const NO_NODE = { regex: '^node:', message: 'This code also runs in the window, without Node.' };
const NO_FORMATS = {
  regex: '^(\\.\\./)+formats/',
  message: 'Only document/ and export/ import formats/.',
};

const ONLY_THE_API = {
  regex: '^(\\.\\./)+(diagram|analysis|hierarchy|model(?!/job$))/',
  message: 'A command asks the document’s API.',
};

/** Node's calls that change files. */
const FILE_WRITES = ['writeFile', 'appendFile', 'copyFile', 'cp', 'rename', 'truncate', 'write']
  .flatMap((name) => [name, `${name}Sync`])
  .concat('createWriteStream')
  .map((property) => ({ object: 'fs', property, message: 'Write through export/files/.' }));

function importRules(layer, index) {
  const patterns = LAYERS.slice(0, index).map((higher) => ({
    regex: `^(\\.\\./)+${higher}/`,
    message: `${layer}/ lies below ${higher}/ and cannot import it.`,
  }));
  patterns.push({ regex: '^(\\.\\./)+renderer/', message: 'Nothing imports renderer/.' });
  if (layer !== 'shell') patterns.push(NO_ELECTRON);
  if (!['document', 'export', 'formats'].includes(layer)) patterns.push(NO_FORMATS);
  if (layer === 'cli') patterns.push(ONLY_THE_API);
  if (layer === 'contract') patterns.push(NO_NODE);
  return {
    files: [`electron/${layer}/**`],
    rules: { 'no-restricted-imports': ['error', { patterns }] },
  };
}

export default defineConfig(
  { ignores: ['generated/', 'out/', 'dist/'] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    files: SOURCES,
    extends: [typescript.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true, extraFileExtensions: ['.svelte'] } },
  },
  svelte.configs.recommended,
  { rules: { eqeqeq: ['error', 'always', { null: 'ignore' }] } },
  { ignores: ['renderer/**'], languageOptions: { globals: globals.node } },
  {
    files: SOURCES,
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  {
    // ESLint cannot see the types that pass between components, which svelte-check holds them to.
    // Nor is a callback among the props a method.
    files: ['renderer/**/*.svelte'],
    rules: Object.fromEntries(
      [
        'no-unsafe-argument',
        'no-unsafe-assignment',
        'no-unsafe-call',
        'no-unsafe-member-access',
        'no-unsafe-return',
        'no-redundant-type-constituents',
        'unbound-method',
      ].map((rule) => [`@typescript-eslint/${rule}`, 'off']),
    ),
  },
  ...LAYERS.map(importRules),
  {
    files: ['electron/**'],
    // The last two keep the app's own files, which no user names.
    ignores: ['electron/export/files/**', 'electron/cli/desktop/**', '**/settings-file.ts'],
    rules: { 'no-restricted-properties': ['error', ...FILE_WRITES] },
  },
  {
    files: ['renderer/**'],
    languageOptions: { globals: globals.browser, parserOptions: { parser: typescript.parser } },
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            NO_ELECTRON,
            NO_NODE,
            { regex: '/electron/', message: 'The window imports only $contract/.' },
          ],
        },
      ],
    },
  },
);
