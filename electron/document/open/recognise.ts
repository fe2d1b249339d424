// What a file's content and its name say about its format.
import path from 'node:path';
import type { Format, ModelInput } from '../../formats/format';
import { FORMATS } from '../../formats/registry';
import { hasPackageExtension } from './packages';

export interface Recognised {
  readonly format: Format;
  readonly input: ModelInput;
}

export function recognise(input: ModelInput, formats = FORMATS): Recognised | undefined {
  const rank = (format: Format): number => Number(claims(format, input.name));
  const format = formats.toSorted((a, b) => rank(b) - rank(a)).find((each) => each.matches(input));
  return format && { format, input };
}

function claims(format: Format, file: string): boolean {
  return format.extensions.includes(path.extname(file).slice(1).toLowerCase());
}

export function hasModelExtension(file: string): boolean {
  return FORMATS.some((format) => claims(format, file)) || hasPackageExtension(file);
}

/** The formats whose models may have this name, although other files have it too. */
export function suspectsFor(file: string): Format[] {
  return FORMATS.filter((format) => format.mayBeNamed?.(path.basename(file)));
}

export function describeSeveral(names: readonly string[]): string {
  const list = `${names.slice(0, 5).join(', ')}${names.length > 5 ? ', …' : ''}`;
  return `it holds ${names.length} models (${list})`;
}
