import fs from 'node:fs';
import path from 'node:path';
import type { Mark } from './svg-surface';

/** One script of one of the bundled faces. */
export interface FontFile {
  readonly family: string;
  readonly weight: number;
  /** The font's range as CSS writes it: `U+0000-00FF,U+0131`. */
  readonly unicodeRange: string;
  /** WOFF2, in base 64. */
  readonly data: string;
}

const WINDOWS_FONTS = path.join(process.env.WINDIR ?? 'C:\\Windows', 'Fonts');

/** Where systems keep fonts that have Chinese, Japanese and Korean, and many other scripts. */
const SYSTEM_FONTS = [
  '/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc',
  '/usr/share/fonts/noto-cjk/NotoSansCJK-Regular.ttc',
  '/usr/share/fonts/google-noto-cjk/NotoSansCJK-Regular.ttc',
  '/usr/share/fonts/truetype/wqy/wqy-microhei.ttc',
  '/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf',
  '/System/Library/Fonts/Supplemental/Arial Unicode.ttf',
  path.join(WINDOWS_FONTS, 'msyh.ttc'),
  path.join(WINDOWS_FONTS, 'malgun.ttf'),
];

export async function loadFontFiles(): Promise<readonly FontFile[]> {
  return (await import('#generated/font-files.json')).default;
}

/** The fonts that have any of the characters of these marks, and whether that leaves some out. */
export function fontsFor(
  marks: readonly Mark[],
  files: readonly FontFile[],
): { used: FontFile[]; isLacking: boolean } {
  const characters = new Set<string>();
  for (const { text = '' } of marks) for (const character of text) characters.add(character);
  const text = [...characters].join('');
  const classOf = ({ unicodeRange }: FontFile): string =>
    unicodeRange.replaceAll(',', '').replace(/(?:U\+)?([\dA-F]+)/g, '\\u{$1}');
  return {
    used: files.filter((file) => new RegExp(`[${classOf(file)}]`, 'u').test(text)),
    isLacking: new RegExp(`[^${files.map(classOf).join('')}]`, 'u').test(text),
  };
}

export function systemFonts(): Buffer[] {
  return SYSTEM_FONTS.filter((file) => fs.existsSync(file)).map((file) => fs.readFileSync(file));
}
