// The three generations of layers, brought into one form. Types and settings keep their spelling.
import type protobuf from 'protobufjs/light.js';
import type { DecodedFile } from '../../io/protobuf/decode';
import { unknownFieldsOf } from '../../io/protobuf/schema';
import type { Attribute } from '../../model/attribute';
import { fieldsOf, forkFieldsOf } from './fields';
import { SCHEMA, sizesOf } from './messages';
import type { BlobMessage, LayerMessage, NetMessage, V1LayerMessage } from './messages';
import { gistOf, isKnownType, settingsNameOf } from './operators';
import { presenceOf, type Presence } from './phases';

export type Net = DecodedFile<NetMessage>;

export interface Layer {
  readonly generation: 'current' | 'V1' | 'V0';
  readonly name: string;
  readonly type: string;
  readonly bottoms: readonly string[];
  readonly tops: readonly string[];
  readonly presence: Presence;
  readonly blobs: readonly BlobMessage[];
  /** For each blob, the name under which layers share it; empty if they do not. */
  readonly sharedNames: readonly string[];
  /** The shapes of an `Input` layer: one for each top, or one for all. */
  readonly inputShapes: readonly number[][];
  readonly attributes: readonly Attribute[];
  /** The settings that only matter while it learns. */
  readonly training: readonly Attribute[];
  /** The attributes of its own type that only a fork defines. */
  readonly forkSettings: readonly string[];
}

type AnyLayer = LayerMessage | V1LayerMessage;
type Own = Pick<Layer, 'generation' | 'name' | 'type' | 'blobs' | 'sharedNames' | 'inputShapes'>;

const [CURRENT, V1, V0] = ['', 'V1', 'V0'].map((age) => SCHEMA.type(`caffe.${age}LayerParameter`));
const V1_TYPES = SCHEMA.enumOf(V1.fields.type)?.valuesById ?? {};

const STRUCTURE = ['name', 'type', 'bottom', 'top', 'blobs', 'layer'];
const TRAINING =
  /^(param\b|blobs_lr|blob_share_mode|weight_decay|loss_weight|propagate_down|phase$|(weight_|bias_)?filler\.)/;
/** The forks parted from Caffe before it gave out these numbers, and use them for other things. */
const FIRST_CONTESTED_FIELD = 130;
/** Lists a fork's settings in a binary file, which have numbers but no names. */
const UNSEEN = 'unknown fields';

export function layersOf(net: Net): Layer[] {
  const { layers, layer } = net.message;
  return [
    ...(layers ?? []).map((message) => oldLayer(net, message)),
    ...(layer ?? []).map((message) => currentLayer(net, message)),
  ];
}

function currentLayer(net: Net, message: LayerMessage): Layer {
  return completed(net, message, message, CURRENT, {
    generation: 'current',
    name: message.name ?? '',
    type: message.type ?? '',
    blobs: message.blobs ?? [],
    sharedNames: (message.param ?? []).map(({ name }) => name ?? ''),
    inputShapes: (message.inputParam?.shape ?? []).map(sizesOf),
  });
}

function oldLayer(net: Net, message: V1LayerMessage): Layer {
  const { layer: oldest, type, forkField } = message;
  const forkType = forkField?.find(({ path }) => path === 'type')?.word;
  const holder = oldest ?? message;
  return completed(net, message, holder, oldest ? V0 : V1, {
    generation: oldest ? 'V0' : 'V1',
    name: holder.name ?? '',
    type: oldest?.type ?? forkType ?? V1_TYPES[type ?? 0] ?? `TYPE_${type}`,
    blobs: holder.blobs ?? [],
    sharedNames: message.param ?? [],
    inputShapes: [],
  });
}

/** `holder` is the message that has the settings, and `schema` its type. */
function completed(
  { notes, encoding }: Net,
  { bottom, top, include, exclude }: AnyLayer,
  holder: Pick<AnyLayer, 'forkField'>,
  schema: protobuf.Type,
  own: Own,
): Layer {
  const isBinary = encoding === 'binary';
  const ownGroup = gistOf(`${settingsNameOf(own.type)}_param`);
  const isForeign = ({ id, name }: protobuf.Field): boolean =>
    isBinary && schema === CURRENT && id >= FIRST_CONTESTED_FIELD && gistOf(name) !== ownGroup;
  const isWanted = (field: protobuf.Field): boolean =>
    !STRUCTURE.includes(field.name) && !isForeign(field);
  const shortened = (attribute: Attribute): Attribute => {
    const [group, ...rest] = attribute.name.split('.');
    const isOwn = rest.length > 0 && gistOf(group) === ownGroup;
    return isOwn ? { ...attribute, name: rest.join('.') } : attribute;
  };

  const fields = fieldsOf(holder, schema, notes, isWanted)
    .filter(({ name }) => name !== 'type')
    .map(shortened)
    .map((attribute) => (isBinary ? withDoubt(attribute) : attribute));
  const forkSettings = forkFieldsOf(holder.forkField ?? []).flatMap((attribute) => {
    const short = shortened(attribute);
    return short === attribute || TRAINING.test(short.name) ? [] : short.name;
  });
  const settings: unknown = Object.entries(holder).find(([key]) => gistOf(key) === ownGroup)?.[1];
  const unseen = settings instanceof Object ? unknownFieldsOf(settings) : [];
  if (unseen.length > 0) fields.push({ name: UNSEEN, value: unseen });
  if (unseen.length > 0 || (settings instanceof Object && notes.damage(settings))) {
    forkSettings.push(UNSEEN);
  }
  return {
    ...own,
    bottoms: bottom ?? [],
    tops: top ?? [],
    presence: presenceOf(include ?? [], exclude ?? []),
    attributes: fields.filter(({ name }) => !TRAINING.test(name)),
    training: fields.filter(({ name }) => TRAINING.test(name)),
    forkSettings: isKnownType(own.type) ? forkSettings : [],
  };
}

/** A widespread fork has a flag under this field's number, whose values mean the opposite. */
function withDoubt(attribute: Attribute): Attribute {
  if (attribute.name !== 'round_mode') return attribute;
  const value =
    attribute.value === 'CEIL'
      ? "CEIL, or a fork's ceil_mode: false"
      : "FLOOR, or a fork's ceil_mode: true";
  return { ...attribute, value };
}
