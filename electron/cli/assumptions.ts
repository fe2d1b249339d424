import type { DocumentApi } from '../contract/api';
import type { Assumptions } from '../contract/assumptions';
import { CommandError } from './command';

export interface AssumptionOptions {
  readonly input?: readonly string[];
  readonly dim?: readonly string[];
}

const MAX_NAMES = 12;

/** The sizes that the options set, checked against the model. */
export function assumptionsFrom(options: AssumptionOptions, { types }: DocumentApi): Assumptions {
  const open = types.openSizes();

  const inputs = (options.input ?? []).map((text) => {
    const option = `--input ${text}`;
    const [name, sizes] = split(text, option, 'NAME=1,3,224,224');
    checkName(name, open.inputs, option, 'input');
    // Nothing after the sign is the shape of a scalar.
    const shape = sizes === '' ? [] : sizes.split(/[,x×]/).map((size) => toSize(size, option));
    return [name, shape] as const;
  });
  const symbols = (options.dim ?? []).map((text) => {
    const option = `--dim ${text}`;
    const [name, size] = split(text, option, 'SYMBOL=8');
    checkName(name, open.symbols, option, 'symbol');
    return [name, toSize(size, option)] as const;
  });
  return { inputs: Object.fromEntries(inputs), symbols: Object.fromEntries(symbols) };
}

/** Splits at the last sign, since a name may hold one too. */
function split(text: string, option: string, form: string): [string, string] {
  const sign = text.lastIndexOf('=');
  if (sign < 0) throw new CommandError(`${option}: write it as ${form}`);
  return [text.slice(0, sign), text.slice(sign + 1)];
}

function checkName(name: string, known: readonly string[], option: string, noun: string): void {
  if (known.includes(name)) return;
  const listed = known.slice(0, MAX_NAMES).map((each) => `“${each}”`);
  if (known.length > MAX_NAMES) listed.push(`and ${known.length - MAX_NAMES} more`);
  const choices = known.length > 0 ? `it has ${listed.join(', ')}` : 'it has none';
  throw new CommandError(`${option}: the model has no ${noun} “${name}”; ${choices}`);
}

function toSize(text: string, option: string): number {
  if (/^\d{1,15}$/.test(text.trim())) return Number(text);
  throw new CommandError(`${option}: “${text}” is no size; give a whole number, 0 or more`);
}
