// Keys in Electron's spelling, such as `CmdOrCtrl+Shift+P`.

type KeyPress = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>;

export const IS_MAC = globalThis.navigator?.userAgent.includes('Mac') ?? false;

const KEY_NAMES: Readonly<Record<string, string>> = {
  Left: 'ArrowLeft',
  Right: 'ArrowRight',
  Up: 'ArrowUp',
  Down: 'ArrowDown',
  Plus: '+',
};

/** With Alt or Shift these keys type other characters, so their place is compared too. */
const KEY_PLACES: Readonly<Record<string, string>> = { '[': 'BracketLeft', ']': 'BracketRight' };

const MAC_SIGNS: Readonly<Record<string, string>> = { CmdOrCtrl: '⌘', Shift: '⇧', Alt: '⌥' };
const SIGNS: Readonly<Record<string, string>> = { Left: '←', Right: '→', Up: '↑', Down: '↓' };

export function isPressed(keys: string, press: KeyPress, isMac = IS_MAC): boolean {
  const modifiers = keys.split('+');
  const name = modifiers.pop() ?? '';
  const key = KEY_NAMES[name] ?? name;
  // Which signs and digits need Shift depends on the keyboard.
  const isSign = /^[^A-Za-z]$/.test(key);
  return (
    (press.key.toLowerCase() === key.toLowerCase() || press.code === KEY_PLACES[key]) &&
    (isMac ? press.metaKey : press.ctrlKey) === modifiers.includes('CmdOrCtrl') &&
    press.altKey === modifiers.includes('Alt') &&
    (isSign || press.shiftKey === modifiers.includes('Shift'))
  );
}

/** Whether a text box has its own use for these keys. */
export function isForText(keys: string): boolean {
  return !/CmdOrCtrl|^F\d+$/.test(keys) || /(Home|End|Left|Right|Backspace)$/.test(keys);
}

export function spellKeys(keys: string, isMac = IS_MAC): string {
  const parts = keys.split('+').map((part) => SIGNS[part] ?? part);
  if (isMac) return parts.map((part) => MAC_SIGNS[part] ?? part).join('');
  return parts.join('+').replace('CmdOrCtrl', 'Ctrl');
}
