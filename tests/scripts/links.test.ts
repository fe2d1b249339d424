import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';

const PAGES = [
  ...fs.readdirSync('.'),
  ...fs.readdirSync('docs', { recursive: true, encoding: 'utf8' }).map((name) => `docs/${name}`),
].filter((file) => file.endsWith('.md'));

const proseOf = (page: string) => fs.readFileSync(page, 'utf8').replace(/^```[^]*?^```/gm, '');

/** As GitHub derives them from the headings. */
const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function resolves(page: string, link: string) {
  const [name, anchor] = link.split('#');
  const target = name ? path.join(path.dirname(page), name) : page;
  return fs.existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
}

test.each(PAGES)('the links and pictures of %s resolve', (page) => {
  const links = [...proseOf(page).matchAll(/\]\((?!https:)([^)]+)\)/g)].map(([, link]) => link);
  expect(links.filter((link) => !resolves(page, link))).toEqual([]);
});
