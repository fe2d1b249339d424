// A net in text takes its weights from a binary one beside it, layer by layer of the same name.
import { counted } from '../../contract/wording';
import { explainImpostor } from '../../io/impostors';
import { InputError } from '../../io/input-error';
import { decodeMessage } from '../../io/protobuf/decode';
import { attributeValue } from '../../model/attribute';
import type { ModelInput } from '../format';
import { recognise, weightsFileOf } from './format';
import { layersOf, type Layer, type Net } from './layers';
import { SCHEMA, type NetMessage } from './messages';
import { typeOf } from './operators';
import { shapeOfBlob } from './tensors';

/** A file of weights that a text takes in. */
export interface Partner {
  readonly fileName: string;
  readonly net: Net;
  /** The layers whose weights fit the text, by name. */
  readonly layers: ReadonlyMap<string, Layer>;
}

export interface Pairing {
  readonly partner?: Partner;
  /** How the file beside the text was used, for the inspector. */
  readonly outcome?: string;
  readonly warnings: readonly string[];
}

/** These layers have the number of their outputs among the sizes of their first blob. */
const SIZED_BY_OUTPUTS = ['Convolution', 'InnerProduct', 'Embed'];
const ALWAYS_LEARN = [...SIZED_BY_OUTPUTS, 'Deconvolution', 'BatchNorm', 'PReLU', 'LSTM', 'RNN'];
const MAX_NAMED = 3;

export function pair({ name, folder, onProgress }: ModelInput, layers: readonly Layer[]): Pairing {
  if (layers.some(({ blobs }) => blobs.length > 0)) return { warnings: [] };
  const found = weightsFileOf(name, folder);
  if (!found) return { outcome: 'none; no .caffemodel of this net lies beside it', warnings: [] };
  const { name: fileName, isGuess } = found;
  const refused = (reason: string): Pairing => {
    folder.disown?.(fileName);
    return {
      outcome: `none; “${fileName}” ${reason}`,
      warnings: isGuess ? [] : [`No weights are shown: “${fileName}” ${reason}.`],
    };
  };

  let net: Net;
  try {
    const file = folder.open(fileName);
    const impostor = explainImpostor(file);
    if (impostor) return refused(`holds none, since ${impostor}`);
    if (recognise(file) !== 'binary') return refused('is not a Caffe model');
    net = decodeMessage<NetMessage>({ file, onProgress }, SCHEMA, 'caffe.NetParameter');
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return refused(`cannot be read, as ${error.message}`);
  }

  const learned = layersOf(net).filter(({ blobs }) => blobs.length > 0);
  const stored = new Map(learned.map((layer) => [layer.name, layer]));
  const lacking = layers.filter((layer) => !fits(layer, stored.get(layer.name)));
  for (const layer of lacking) stored.delete(layer.name);
  const sharesNone = !layers.some((layer) => stored.has(layer.name));
  if (sharesNone || (isGuess && lacking.length > 0)) return refused('belongs to another net');

  const names = lacking.slice(0, MAX_NAMED).map((layer) => `“${layer.name}”`);
  const list = `${names.join(', ')}${lacking.length > MAX_NAMED ? ', …' : ''}`;
  const warning = `“${fileName}” has no weights that fit ${counted(lacking.length, 'layer')}: ${list}.`;
  return {
    partner: { fileName, net, layers: stored },
    outcome: fileName,
    warnings: lacking.length > 0 ? [warning] : [],
  };
}

function fits(layer: Layer, stored: Layer | undefined): boolean {
  const type = typeOf(layer.type);
  if (!stored) return !ALWAYS_LEARN.includes(type);
  const outputs = attributeValue(layer.attributes, 'num_output');
  if (!SIZED_BY_OUTPUTS.includes(type) || typeof outputs !== 'number') return true;
  const shape = shapeOfBlob(stored.blobs[0]);
  return type === 'Convolution' ? shape[0] === outputs : shape.slice(-2).includes(outputs);
}
