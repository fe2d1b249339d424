// Keys in Electron's spelling, such as `CmdOrCtrl+Shift+P`.

type KeyPress = Pick<
  KeyboardEvent,
  'key' | 'code' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'
> &
  Partial<Pick<KeyboardEvent, 'getModifierState'>>;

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

/** A control leaves such a key to the commands, although it would take it alone. */
export function hasModifier({ ctrlKey, metaKey, altKey }: KeyPress): boolean {
  return ctrlKey || metaKey || altKey;
}

export function isPressed(keys: string, press: KeyPress, isMac = IS_MAC): boolean {
  const modifiers = keys.split('+');
  const name = modifiers.pop() ?? '';
  const key = KEY_NAMES[name] ?? name;
  // Which signs and digits need Shift depends on the keyboard.
  const isSign = /^[^A-Za-z]$/.test(key);
  const { ctrlKey, altKey } = withoutTypingModifiers(press, isMac);
  const [commandKey, otherKey] = isMac ? [press.metaKey, ctrlKey] : [ctrlKey, press.metaKey];
  return (
    latinKey(press).toLowerCase() === key.toLowerCase() &&
    commandKey === modifiers.includes('CmdOrCtrl') &&
    // Shortcuts with both modifiers are the system's, as Ctrl+Cmd+F is for full screen.
    !otherKey &&
    altKey === modifiers.includes('Alt') &&
    (isSign || press.shiftKey === modifiers.includes('Shift'))
  );
}

/** A German keyboard types `[` as Option+5 on a Mac, and on Windows with AltGr, or Ctrl and Alt. */
function withoutTypingModifiers(
  press: KeyPress,
  isMac: boolean,
): Pick<KeyPress, 'ctrlKey' | 'altKey'> {
  const { key, code, ctrlKey, altKey } = press;
  const isMovedSign = Object.values(SIGNS_BY_PLACE).includes(key) && SIGNS_BY_PLACE[code] !== key;
  if (isMac) return { ctrlKey, altKey: altKey && !isMovedSign };
  const isAltGr = ctrlKey && altKey && press.getModifierState?.('AltGraph');
  return isAltGr ? { ctrlKey: false, altKey: false } : press;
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
