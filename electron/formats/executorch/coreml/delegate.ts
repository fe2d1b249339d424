import { prefixOf, sliceSource, type ByteSource } from '../../../io/byte-source';
import { InputError } from '../../../io/input-error';
import { asArray, asObject, asString, readJson } from '../../../io/json';
import { packaging } from '../../coreml/packaging';
import { embedCoreMl } from '../../coreml/read';
import type { Context, Payload } from '../context';
import { unflatten } from './flat-folder';

/** Starts a payload that only names the real one, which several methods share. */
const REFERENCE = 'CMJR';
const METADATA = 'metadata.json';
const PACKAGES = ['model.mlpackage', 'model.mlmodelc'];

export function openCoreMl({ builder, paths, storage }: Context, payload: ByteSource): Payload {
  const isReference = prefixOf(payload, REFERENCE.length).toString('latin1') === REFERENCE;
  const rest =
    isReference && sliceSource(payload, REFERENCE.length, payload.size - REFERENCE.length);
  const reference = asObject(rest && readJson(rest, 'its reference'));
  const onlyFunction = asString(reference.functionName) || undefined;
  const root = unflatten(isReference ? storage.namedData(asString(reference.key)) : payload);

  const metadata = asObject(root.has(METADATA) && readJson(root.open(METADATA), METADATA));
  const names = asObject(asObject(metadata.methods)[onlyFunction ?? ''] ?? metadata);
  return {
    outputCount: asArray(names.outputNames).length,
    inputNames: asArray(names.inputNames).map(asString),
    embed(parent) {
      for (const name of PACKAGES) {
        const folder = root.within(name);
        const pathInPackage = packaging.modelFileIn(folder);
        if (!pathInPackage) continue;
        const input = {
          name,
          file: folder.open(pathInPackage),
          folder,
          pathInPackage,
          surroundings: [root],
          isAlone: true,
        };
        return embedCoreMl(input, builder, paths, { parent, onlyFunction }).properties;
      }
      throw new InputError(`it holds neither ${PACKAGES.join(' nor ')}`);
    },
  };
}
