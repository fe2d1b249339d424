import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { macOsError } from '../../scripts/setup/macos.js';
import { symlinkOrSkip } from '../support/links';

test('macOS 12 is told that it needs an older Electron', () => {
  expect(macOsError('45.8.2', 'darwin', '21.6.0')).toContain('needs macOS 13');
  expect(macOsError('43.0.0', 'darwin', '21.6.0')).toBeUndefined();
  expect(macOsError('45.8.2', 'darwin', '22.1.0')).toBeUndefined();
  expect(macOsError('45.8.2', 'linux', '6.1.0')).toBeUndefined();
});

test('the Windows wrapper runs the app in UTF-8, and keeps the code page and the status', () => {
  expect(fs.readFileSync('resources/package/windows/netloupe.cmd', 'utf8')).toMatch(
    /^chcp 65001 .*\r\n.*Netloupe\.exe.*\r\nset (\w+)=%ERRORLEVEL%\r\n.*chcp %\w+%.*\r\nexit \/b %\1%/m,
  );
});

test('a test that needs a link is skipped on Windows without Developer Mode', () => {
  const { platform } = process;
  Object.defineProperty(process, 'platform', { value: 'win32' });
  onTestFinished(() => void Object.defineProperty(process, 'platform', { value: platform }));
  vi.spyOn(fs, 'symlinkSync').mockImplementation(() => {
    throw Object.assign(new Error('operation not permitted'), { code: 'EPERM' });
  });
  const skip = vi.fn();
  symlinkOrSkip('target', 'link', { skip } as never);
  expect(skip).toHaveBeenCalledWith('symbolic links need Developer Mode');
});
