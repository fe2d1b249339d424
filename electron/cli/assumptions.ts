import type { DocumentApi } from '../contract/api';
import type { Assumptions } from '../contract/assumptions';
import { PHASES, type Phase, type Preset } from '../contract/types-api';
import { CommandError } from './command';

export interface AssumptionOptions extends Partial<Record<Phase, number>> {
  readonly input?: readonly string[];
  readonly dim?: readonly string[];
  readonly function?: string;
}

const MAX_NAMES = 12;

/** The sizes that the options set, checked against the model. */
export function assumptionsFrom(options: AssumptionOptions, { types }: DocumentApi): Assumptions {
  const { function: functionName } = options;
  if (functionName !== undefined) {
    const known = types.functions().map(({ name }) => name);
    checkName(functionName, known, `--function ${functionName}`, 'function');
  }
  const open = types.openSizes(functionName);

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
  const given = {
    ...(functionName !== undefined && { function: functionName }),
    inputs: Object.fromEntries(inputs),
    symbols: Object.fromEntries(symbols),
  };
  const phase = PHASES.find((each) => options[each] !== undefined);
  if (!phase) return given;

  const tokens = options[phase] ?? 0;
  checkPreset(open.presets, phase, tokens);
  const preset = types.withPreset(given, phase, tokens);
  return {
    ...given,
    inputs: { ...preset.inputs, ...given.inputs },
    symbols: { ...preset.symbols, ...given.symbols },
  };
}

function checkPreset(presets: readonly Preset[], phase: Phase, tokens: number): void {
  const preset = presets.find((each) => each.phase === phase);
  if (preset && tokens <= preset.maxTokens) return;
  const reason = preset
    ? `the cache leaves room for no more than ${preset.maxTokens}`
    : `the model has no KV cache whose sizes are open for that; use --dim or --input`;
  throw new CommandError(`--${phase} ${tokens}: ${reason}`);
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
