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

const SIGNS_BY_PLACE: Readonly<Record<string, string>> = { BracketLeft: '[', BracketRight: ']' };

const MAC_SIGNS: Readonly<Record<string, string>> = { CmdOrCtrl: '⌘', Shift: '⇧', Alt: '⌥' };
const SIGNS: Readonly<Record<string, string>> = { Left: '←', Right: '→', Up: '↑', Down: '↓' };

export function isPressed(keys: string, press: KeyPress, isMac = IS_MAC): boolean {
  const modifiers = keys.split('+');
  const name = modifiers.pop() ?? '';
  const key = KEY_NAMES[name] ?? name;
  // Which signs and digits need Shift depends on the keyboard.
  const isSign = /^[^A-Za-z]$/.test(key);
  return (
    latinKey(press).toLowerCase() === key.toLowerCase() &&
    (isMac ? press.metaKey : press.ctrlKey) === modifiers.includes('CmdOrCtrl') &&
    press.altKey === modifiers.includes('Alt') &&
    (isSign || press.shiftKey === modifiers.includes('Shift'))
  );
}

/** A key that types no ASCII, as on a Russian keyboard or with Alt on a Mac, goes by its place. */
function latinKey({ key, code }: KeyPress): string {
  if (/^[ -~]+$/.test(key)) return key;
  return SIGNS_BY_PLACE[code] ?? code.replace(/^(Key|Digit)/, '');
}

export function spellKeys(keys: string, isMac = IS_MAC): string {
  const parts = keys.split('+').map((part) => SIGNS[part] ?? part);
  if (isMac) return parts.map((part) => MAC_SIGNS[part] ?? part).join('');
  return parts.join('+').replace('CmdOrCtrl', 'Ctrl');
}
