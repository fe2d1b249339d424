import fs from 'node:fs';
import path from 'node:path';
import { DEFAULT_SETTINGS, THEMES, type Settings } from '../contract/settings';
import { messageOf } from '../contract/wording';
import { writeAtomically } from '../export/files/drafts';
import { decodeText } from '../io/text';

/** Raise this, and migrate, when a key changes its meaning. New keys need neither. */
const VERSION = 1;

const isSize = (value: unknown): boolean => Number.isFinite(value) && Number(value) > 0;
const isSwitch = (value: unknown): boolean => typeof value === 'boolean';

const IS_VALID: Record<keyof Settings, (value: unknown) => boolean> = {
  theme: (value) => THEMES.some((theme) => theme === value),
  recentFiles: (value) => Array.isArray(value) && value.every((file) => typeof file === 'string'),
  windowWidth: isSize,
  windowHeight: isSize,
  sidebarWidth: isSize,
  inspectorWidth: isSize,
  answersHeight: isSize,
  showsSidebar: isSwitch,
  showsInspector: isSwitch,
  showsMinimap: isSwitch,
  listsFileOrder: isSwitch,
};

type Stored = Readonly<Record<string, unknown>>;

/** The settings, kept in one JSON file. Keys that a later release wrote are kept as they are. */
export class SettingsFile {
  private stored: Stored;
  private readonly listeners: (() => void)[] = [];

  constructor(private readonly file: string) {
    this.stored = { version: VERSION, ...readOrSetAside(file) };
  }

  get current(): Settings {
    return { ...DEFAULT_SETTINGS, ...validPart(this.stored) };
  }

  change(change: Partial<Settings>): void {
    this.stored = { ...this.stored, ...validPart(change) };
    try {
      fs.mkdirSync(path.dirname(this.file), { recursive: true });
      writeAtomically(this.file, `${JSON.stringify(this.stored, null, 2)}\n`);
    } catch (error) {
      console.warn(`netloupe: the settings last for this run only (${messageOf(error)})`);
    }
    for (const listener of this.listeners) listener();
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }
}

function validPart(values: Stored): Partial<Settings> {
  const keys = Object.entries(IS_VALID).filter(([key, isValid]) => isValid(values[key]));
  return Object.fromEntries(keys.map(([key]) => [key, values[key]]));
}

function readOrSetAside(file: string): Stored {
  if (!fs.existsSync(file)) return {};
  try {
    const stored: unknown = JSON.parse(decodeText(fs.readFileSync(file)));
    if (stored?.constructor === Object) return stored as Stored;
    throw new Error('it holds no object');
  } catch (error) {
    console.warn(`netloupe: ${file} is damaged and is set aside (${messageOf(error)})`);
    setAside(file);
    return {};
  }
}

function setAside(file: string): void {
  try {
    fs.renameSync(file, `${file}.damaged-${Date.now()}`);
  } catch {
    // A folder that refuses this refuses new settings too, so the file stays as it is.
  }
}
