// Where the versions of torch.export keep a program and its tensors.
import type { ByteSource } from '../../../io/byte-source';
import type { ListedFolder } from '../../../io/folder';
import { InputError, unlessRefused } from '../../../io/input-error';
import {
  asArray,
  asObject,
  asString,
  parsePythonJson,
  readJson,
  type JsonObject,
} from '../../../io/json';
import { LimitError, checkLimit } from '../../../io/limits';
import { decodeText } from '../../../io/text';
import { cached } from '../../../model/memoize';
import { unreadableTensor } from '../../../model/tensor/tensor';
import { partOf } from '../checkpoint';
import { EXPORTED_DTYPES } from '../element-types';
import { FLAT_PROGRAM } from '../format';
import { readSaved, storageIn } from '../pickles';
import { isCount, type Weight } from '../tensors';
import { tensorOfView } from '../views';

export interface Program {
  readonly name: string;
  readonly json: JsonObject;
  /** Parameters, buffers and constants, by their dotted names. */
  readonly weights: ReadonlyMap<string, Weight>;
}

const PROGRAM = /^models\/(.+)\.json$/;

export class ProgramArchive {
  /** The entries that are pickles or checkpoints by the word of a configuration. */
  readonly pickled = new Set<string>();
  /** Clauses that say which files of weights could not be read, and why. */
  readonly errors: string[] = [];
  private readonly storageAt = cached((path: string) => storageIn(this.folder, path));
  private readonly checkpointAt = cached((path: string) => this.readCheckpoint(path));

  constructor(private readonly folder: ListedFolder) {}

  read(): Program[] {
    const { folder } = this;
    if (folder.has(FLAT_PROGRAM)) {
      const weights = ['state_dict', 'constants'].flatMap((part) =>
        this.checkpointAt(`serialized_${part}.pt`),
      );
      return [
        { name: 'model', json: readProgram(folder.open(FLAT_PROGRAM)), weights: byName(weights) },
      ];
    }
    return folder.paths.flatMap((path) => {
      const name = PROGRAM.exec(path)?.[1];
      if (name === undefined) return [];
      const weights = ['weights', 'constants'].flatMap((part) => this.weightsOf(name, part));
      return [{ name, json: readProgram(folder.open(path)), weights: byName(weights) }];
    });
  }

  private weightsOf(model: string, part: string): readonly Weight[] {
    const directory = `data/${part}`;
    const path = `${directory}/${model}_${part}_config.json`;
    if (!this.folder.has(path)) return this.checkpointAt(`${directory}/${model}.pt`);
    const { config } = asObject(readJson(this.folder.open(path), `“${path}”`));
    return Object.entries(asObject(config)).flatMap(([name, entry]) => {
      const { path_name: file, use_pickle: isPickled, tensor_meta: meta } = asObject(entry);
      const payload = `${directory}/${asString(file)}`;
      const isObject = asString(file).startsWith('custom_obj_');
      if (!isPickled && !isObject) return this.rawWeight(name, payload, asObject(meta));
      this.pickled.add(payload);
      // A tensor's subclass that keeps its data in other tensors comes first, and then those.
      return (isObject ? [] : this.checkpointAt(payload)).map(({ tensor, view }) => ({
        tensor: { ...tensor, name: tensor.name === 'tensor' ? name : `${name}.${tensor.name}` },
        view,
      }));
    });
  }

  private rawWeight(name: string, path: string, meta: JsonObject): Weight {
    const countsOf = (sizes: unknown): number[] =>
      asArray(sizes)
        .map((size) => asObject(size).as_int)
        .filter(isCount);
    const [shape, strides, [offset = 0]] = [meta.sizes, meta.strides, [meta.storage_offset]].map(
      countsOf,
    );
    if ([shape, strides].some(({ length }) => length !== asArray(meta.sizes).length)) {
      const header = { name, elementType: undefined, shape: [], storage: '' };
      return { tensor: unreadableTensor(header, 'its sizes or strides are malformed') };
    }
    const view = {
      storage: this.storageAt(path),
      dtype: dtypeOf(meta.dtype),
      offset,
      shape,
      strides,
    };
    return { tensor: tensorOfView(name, view), view };
  }

  /** A file is empty, or left out, if it would hold nothing. */
  private readCheckpoint(path: string): readonly Weight[] {
    if (!this.folder.has(path) || this.folder.open(path).size === 0) return [];
    return unlessRefused(
      () => partOf(readSaved(this.folder.open(path))).weights,
      (error) => {
        if (error instanceof LimitError) throw error;
        this.errors.push(`“${path}” cannot be read: ${error.message}`);
        return [];
      },
    );
  }
}

export function dtypeOf(code: unknown): string {
  return EXPORTED_DTYPES.get(code) ?? `number ${typeof code === 'number' ? code : '?'}`;
}

function byName(weights: readonly Weight[]): Map<string, Weight> {
  return new Map(weights.map((weight) => [weight.tensor.name, weight]));
}

function readProgram(file: ByteSource): JsonObject {
  checkLimit('fieldBytes', file.size);
  const json = asObject(parsePythonJson(decodeText(file.read(0, file.size)), 'its program'));
  if (!Array.isArray(asObject(asObject(json.graph_module).graph).nodes)) {
    throw new InputError('its program has no graph');
  }
  return json;
}
