import type { ModelInput } from '../format';

/** `model-00002-of-00003.gguf` */
const NUMBERED = /^(.*)-(\d{1,6})-of-(\d{1,6})(\.\w+)$/;
/** Far more than any model is cut into. */
const MAX_SHARDS = 10_000;

export interface ShardName {
  readonly stem: string;
  readonly count: number;
  /** The file name of the shard with a number. */
  readonly nameOf: (number: number) => string;
}

/** Parses a shard's name; undefined for a file that is not named as one of several. */
export function parseShardName(name: string): ShardName | undefined {
  const [, stem, own, total, extension] = NUMBERED.exec(name) ?? [];
  const count = Number(total);
  if (!(count <= MAX_SHARDS && Number(own) <= count)) return undefined;
  const padded = (number: number): string => String(number).padStart(own.length, '0');
  return { stem, count, nameOf: (number) => `${stem}-${padded(number)}-of-${total}${extension}` };
}

/** All the shards that a file's name implies, itself included, whether or not they exist. */
export function shardsNamedLike({ name, folder }: ModelInput): string[] {
  const shard = parseShardName(name);
  if (!shard) return [name];
  const { count, nameOf } = shard;
  const fromOne = Array.from({ length: count }, (_, index) => nameOf(index + 1));
  if (name !== nameOf(0) && !folder.has(nameOf(0))) return fromOne;
  // Of the writers that count from 0, some end at the total and some before it.
  return [nameOf(0), ...fromOne.filter((each) => each !== nameOf(count) || folder.has(each))];
}
