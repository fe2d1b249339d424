// What a model can be checked for: a release of one of Apple's systems, a chip or a precision.

/** `neural-engine`, `float16`, or a system and its version, as in `ios17` and `macos10.15`. */
export type Target = string;

export const NEURAL_ENGINE = 'neural-engine';
export const FLOAT16 = 'float16';

const SYSTEMS = ['iOS', 'macOS', 'tvOS', 'watchOS', 'visionOS'] as const;

/** For each generation of the systems, from 1: their versions in that order. */
const GENERATIONS: readonly (readonly string[])[] = [
  ['11', '10.13', '11', '4'],
  ['11.2', '10.13.2', '11.2', '4.2'],
  ['12', '10.14', '12', '5'],
  ['13', '10.15', '13', '6'],
  ['14', '11', '14', '7'],
  ['15', '12', '15', '8'],
  ['16', '13', '16', '9'],
  ['17', '14', '17', '10', '1'],
  ['18', '15', '18', '11', '2'],
  ['26', '26', '26', '26', '26'],
];

export const OS_TARGETS: readonly Target[] = GENERATIONS.map(([ios]) => `ios${ios}`);

export interface Release {
  readonly system: (typeof SYSTEMS)[number];
  readonly version: string;
  readonly generation: number;
}

/** The release that a target names; undefined if it names none that runs models. */
export function releaseOf(target: Target): Release | undefined {
  const [, name, version] = /^([a-z]+)(\d+(?:\.\d+)*)$/.exec(target) ?? [];
  const column = SYSTEMS.findIndex((each) => each.toLowerCase() === name?.replace('ipad', 'i'));
  const isReached = ({ [column]: first }: readonly string[]): boolean =>
    first !== undefined && first.localeCompare(version, 'en', { numeric: true }) <= 0;
  const generation = GENERATIONS.findLastIndex(isReached) + 1;
  return generation > 0 ? { system: SYSTEMS[column], version, generation } : undefined;
}

/** A system's first version of a generation; undefined for one that is not known. */
export function versionOf(system: Release['system'], generation: number): string | undefined {
  return GENERATIONS[generation - 1]?.[SYSTEMS.indexOf(system)];
}

export function isTarget(text: string): boolean {
  return text === NEURAL_ENGINE || text === FLOAT16 || releaseOf(text) !== undefined;
}

/** "iOS 17", "Neural Engine". */
export function titleOf(target: Target): string {
  const release = releaseOf(target);
  if (release) return `${release.system} ${release.version}`;
  return target === NEURAL_ENGINE ? 'Neural Engine' : target;
}
