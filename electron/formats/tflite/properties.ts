import { prefixOf, type ByteSource } from '../../io/byte-source';
import { readRoot } from '../../io/flatbuffers/schema';
import { InputError, unlessRefused } from '../../io/input-error';
import { openZip } from '../../io/zip';
import type { PropertyGroup } from '../../model/model';
import { binding, propertyGroup, type Fact } from '../../model/properties';
import { asMetadata, opaqueFact } from '../metadata';
import type { Context } from './context';
import { MODEL_CARD, type ModelTable, type SignatureTable } from './tables';

const MAX_TEXT_LENGTH = 1024;
/** Text may be padded with zeros. */
const PADDED_TEXT = /^([\t\n\r -~]+)\0*$/;

const DESCRIPTIVE = /^(Name|CONVERSION_METADATA|keep_stablehlo_constant)$/;

export function modelProperties(
  { model, storage, builder }: Context,
  file: ByteSource,
): PropertyGroup[] {
  const metadata = model.metadata.flatMap(({ name, buffer }) => {
    try {
      return metadataFacts(name, storage.buffer(buffer));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      builder.warn(`The metadata “${name}” cannot be read: ${error.message}.`);
      return [];
    }
  });
  return [
    ...propertyGroup('Model', [
      ['Schema version', model.version],
      ['Description', model.description],
      ['Subgraphs', model.subgraphs.length],
    ]),
    ...model.signatures.flatMap((signature) => signatureProperties(model, signature)),
    ...asMetadata(propertyGroup('Metadata', metadata), DESCRIPTIVE),
    ...binding(propertyGroup('Packed files', packedFiles(file))),
  ];
}

function signatureProperties(model: ModelTable, signature: SignatureTable): PropertyGroup[] {
  const { key, subgraph, inputs, outputs } = signature;
  const tensors = model.subgraphs.at(subgraph)?.tensors;
  const facts = (role: string, aliases: SignatureTable['inputs']): Fact[] =>
    aliases.map(({ name, tensor }) => [`${role} ${name}`, tensors?.[tensor]?.name || `#${tensor}`]);
  return binding(
    propertyGroup(`Signature ${key}`, [
      ['Subgraph', subgraph],
      ...facts('Input', inputs),
      ...facts('Output', outputs),
    ]),
    (name) => name !== 'Subgraph',
  );
}

function metadataFacts(name: string, bytes: ByteSource): Fact[] {
  const start = prefixOf(bytes, MAX_TEXT_LENGTH).toString('latin1');
  if (start.slice(4, 8) === 'M001') {
    const card = readRoot(bytes, MODEL_CARD);
    return [
      ['Name', card.name],
      ['Description', card.description],
      ['Version', card.version],
      ['Author', card.author],
      ['License', card.license],
      // This metadata also says how inputs are normalized, and which packed file has the labels.
      opaqueFact(name, bytes),
    ];
  }
  const text = bytes.size <= MAX_TEXT_LENGTH ? PADDED_TEXT.exec(start)?.[1] : undefined;
  return [text ? [name, text] : opaqueFact(name, bytes)];
}

/** Labels and vocabularies are appended as a zip archive. */
function packedFiles(file: ByteSource): Fact[] {
  const archive = unlessRefused(() => openZip(file));
  return archive?.paths.map((name) => opaqueFact(name, archive.open(name))) ?? [];
}
