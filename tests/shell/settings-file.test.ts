import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { DEFAULT_SETTINGS } from '../../electron/contract/settings';
import { SettingsFile } from '../../electron/shell/settings-file';
import { scratchFile, scratchFolder } from '../support/scratch';

// Users have files like this one. Every later release must read it whole: never edit it.
const VERSION_1 = {
  version: 1,
  theme: 'dark',
  recentFiles: ['/models/a.onnx', '/models/模型.onnx'],
  windowWidth: 1200,
  windowHeight: 700,
  sidebarWidth: 310,
  inspectorWidth: 420,
  showsSidebar: false,
  showsInspector: false,
  showsMinimap: false,
};

test('a file of version 1 is read whole', () => {
  const settings = new SettingsFile(scratchFile('settings.json', JSON.stringify(VERSION_1)));
  expect({ version: 1, ...settings.current }).toMatchObject(VERSION_1);
});

test('a change is there in the next run', () => {
  const file = path.join(scratchFolder(), 'new', 'settings.json');
  new SettingsFile(file).change({ theme: 'dark' });
  expect(new SettingsFile(file).current).toEqual({ ...DEFAULT_SETTINGS, theme: 'dark' });
});

test('a value that makes no sense gives way to its default, alone', () => {
  const text = JSON.stringify({ version: 1, theme: 'sepia', sidebarWidth: -4, windowWidth: 900 });
  const settings = new SettingsFile(scratchFile('settings.json', text));
  expect(settings.current).toEqual({ ...DEFAULT_SETTINGS, windowWidth: 900 });
});

test('what a later release wrote survives a change', () => {
  const file = scratchFile('settings.json', JSON.stringify({ version: 7, bookmarks: ['a'] }));
  new SettingsFile(file).change({ theme: 'light' });
  expect(JSON.parse(fs.readFileSync(file, 'utf8'))).toEqual({
    version: 7,
    bookmarks: ['a'],
    theme: 'light',
  });
});

test.each(['{"theme": "da', '', 'null', '[1]'])('the damaged file %j is set aside', (text) => {
  vi.spyOn(console, 'warn').mockImplementation(() => {});
  const folder = scratchFolder({ 'settings.json': text });
  expect(new SettingsFile(path.join(folder, 'settings.json')).current).toEqual(DEFAULT_SETTINGS);
  const [aside] = fs.readdirSync(folder);
  expect(aside).toMatch(/^settings\.json\.damaged-/);
  expect(fs.readFileSync(path.join(folder, aside), 'utf8')).toBe(text);
});
