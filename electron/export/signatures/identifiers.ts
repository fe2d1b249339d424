import type { BurnSpelling } from '../../contract/outputs-api';

/** Rust's keywords, and the names that a parameter's pattern would take for a constant. */
const RESERVED = new Set(
  `_ abstract as async await become box break const continue crate do dyn else enum extern false
  final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self
  Self static struct super trait true try type typeof unsafe unsized use virtual where while yield
  None Some Ok Err Int Bool Float`.split(/\s+/),
);

/** Hands out Rust identifiers for a model's names, no two alike. */
export class Identifiers {
  private readonly taken = new Set<string>();

  constructor(private readonly spelling: BurnSpelling) {}

  /** Names that are identifiers already come first, so that none of them has to give way. */
  forAll(names: readonly string[]): string[] {
    const kept = names.map((name) => (this.cleaned(name) === name ? this.claim(name) : undefined));
    return names.map((name, index) => kept[index] ?? this.claim(this.cleaned(name)));
  }

  private claim(wanted: string): string {
    let name = wanted;
    for (let number = 2; this.taken.has(name); number++) name = `${wanted}_${number}`;
    this.taken.add(name);
    return name;
  }

  private cleaned(name: string): string {
    const word = this.spelling === '0.14' ? asItIs(name) : inSnakeCase(name);
    if (word === '') return 'value';
    if (!/^[\p{XID_Start}_]/u.test(word)) return `_${word}`;
    return RESERVED.has(word) ? `${word}_` : word;
  }
}

/** Rust takes names that are equal in NFC for one, and refuses some invisible characters. */
function asItIs(name: string): string {
  return name
    .normalize('NFC')
    .replace(/[^\p{XID_Continue}]|\p{Default_Ignorable_Code_Point}/gu, '_');
}

function inSnakeCase(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/^[^A-Za-z0-9_]/u, '')
    .replace(/[^A-Za-z0-9]+/g, '_')
    .replace(/_$/, '')
    .toLowerCase();
}
