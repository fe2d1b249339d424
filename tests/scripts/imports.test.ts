import fs from 'node:fs';
import path from 'node:path';
import typescript from 'typescript';
import { expect, test } from 'vitest';

const SOURCES = ['electron', 'renderer'].flatMap((folder) =>
  fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => /\.(ts|svelte)$/.test(file))
    .map((file) => path.resolve(folder, file)),
);

/** Those of types and the dynamic ones too. A component may nest itself. */
function importsOf(file: string): string[] {
  const { importedFiles } = typescript.preProcessFile(fs.readFileSync(file, 'utf8'));
  return importedFiles
    .map(({ fileName }) => fileName.replace('$contract', path.resolve('electron/contract')))
    .map((name) => path.resolve(path.dirname(file), name))
    .flatMap((name) => [name, `${name}.ts`, path.join(name, 'index.ts')])
    .filter((name) => name !== file && SOURCES.includes(name));
}

function cyclesAmong(files: readonly string[], edgesOf: (file: string) => string[]): string[][] {
  const cycles: string[][] = [];
  const seen = new Set<string>();
  function visit(file: string, trail: readonly string[]) {
    if (trail.includes(file)) cycles.push(trail.slice(trail.indexOf(file)));
    if (seen.has(file)) return;
    seen.add(file);
    for (const next of edgesOf(file)) visit(next, [...trail, file]);
  }
  for (const file of files) visit(file, []);
  return cycles;
}

test('a cycle is found, and a diamond is none', () => {
  const edges = { a: ['b', 'c'], b: ['d'], c: ['d', 'e'], d: [], e: ['c'] };
  expect(cyclesAmong(['a'], (file) => edges[file])).toEqual([['c', 'e']]);
});

test('no source file imports itself by way of others', () => {
  expect(importsOf(path.resolve('renderer/app/Workspace.svelte'))).toContain(
    path.resolve('renderer/session/session.svelte.ts'),
  );
  expect(cyclesAmong(SOURCES, importsOf)).toEqual([]);
});
