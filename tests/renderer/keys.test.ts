import { expect, test } from 'vitest';
import { COMMANDS, isForText } from '../../electron/contract/commands';
import { isSecondaryClick } from '../../renderer/canvas/buttons';
import { isPressed, spellKeys } from '../../renderer/commands/keys';

const press = (key: string, held: object = {}) => ({
  key,
  code: `Key${key}`,
  ctrlKey: false,
  metaKey: false,
  altKey: false,
  shiftKey: false,
  ...held,
});

test('CmdOrCtrl is Command on a Mac and Control elsewhere', () => {
  expect(isPressed('CmdOrCtrl+F', press('f', { ctrlKey: true }), false)).toBe(true);
  expect(isPressed('CmdOrCtrl+F', press('f', { ctrlKey: true }), true)).toBe(false);
  expect(isPressed('CmdOrCtrl+F', press('f', { metaKey: true }), true)).toBe(true);
});

test('Shift tells letters apart, but not signs, which some keyboards need it for', () => {
  const held = { ctrlKey: true, shiftKey: true };
  expect(isPressed('CmdOrCtrl+B', press('B', held), false)).toBe(false);
  expect(isPressed('CmdOrCtrl+=', press('=', held), false)).toBe(true);
});

test('a bracket is known by its place where Alt types something else', () => {
  const held = { metaKey: true, altKey: true, code: 'BracketRight' };
  expect(isPressed('CmdOrCtrl+Alt+]', press('‘', held), true)).toBe(true);
});

test('other keyboards: a German + is no bracket, and a Russian letter goes by its place', () => {
  expect(isPressed(']', press('+', { code: 'BracketRight' }), false)).toBe(false);
  expect(isPressed('CmdOrCtrl+F', press('а', { ctrlKey: true, code: 'KeyF' }), false)).toBe(true);
});

const commandsFor = (pressed: ReturnType<typeof press>, isMac: boolean) =>
  Object.entries(COMMANDS)
    .filter(([, { keys }]) => keys?.some((each) => isPressed(each, pressed, isMac)))
    .map(([id]) => id);

test('on a Mac, Cmd+R reloads and Ctrl+Cmd+F is left for full screen', () => {
  expect(commandsFor(press('r', { metaKey: true }), true)).toEqual(['reload']);
  expect(commandsFor(press('f', { metaKey: true, ctrlKey: true }), true)).toEqual([]);
});

test('a German keyboard types its brackets with Option or AltGr', () => {
  const option5 = press('[', { code: 'Digit5', altKey: true });
  expect(commandsFor(option5, true)).toEqual(['previous-member']);
  expect(commandsFor({ ...option5, metaKey: true }, true)).toEqual(['collapse-level']);
  const byPlace = press('•', { code: 'BracketLeft', altKey: true, metaKey: true });
  expect(commandsFor(byPlace, true)).toEqual(['collapse-all']);

  const held = { code: 'Digit9', ctrlKey: true, altKey: true, getModifierState: () => true };
  expect(commandsFor(press(']', held), false)).toEqual(['next-member']);
});

test('Control-click is a right click on a Mac only', () => {
  expect(isSecondaryClick({ button: 0, ctrlKey: true }, true)).toBe(true);
  expect(isSecondaryClick({ button: 0, ctrlKey: true }, false)).toBe(false);
});

test('a text box keeps the keys that edit', () => {
  expect(['Backspace', '-', 'Alt+Left', 'CmdOrCtrl+Home'].every(isForText)).toBe(true);
  expect(['CmdOrCtrl+F', 'F5'].some(isForText)).toBe(false);
});

test('keys are spelled as each system does', () => {
  expect(spellKeys('CmdOrCtrl+Shift+P', false)).toBe('Ctrl+Shift+P');
  expect(spellKeys('CmdOrCtrl+Shift+P', true)).toBe('⌘⇧P');
});

test('no two commands share keys', () => {
  const all = Object.values(COMMANDS).flatMap(({ keys }) => keys ?? []);
  expect(all).toEqual([...new Set(all)]);
});
