import { formatBytes } from '../../contract/wording';
import { prefixOf, type ByteSource } from '../../io/byte-source';
import { readRoot } from '../../io/flatbuffers/schema';
import { InputError } from '../../io/input-error';
import { propertyGroup } from '../../model/builder';
import type { PropertyGroup } from '../../model/model';
import type { Context } from './context';
import { MODEL_CARD, type ModelTable, type SignatureTable } from './tables';

type Fact = [name: string, value: string];

const LONGEST_TEXT = 1024;
/** Text may be padded with zeros. */
const PADDED_TEXT = /^([\t\n\r -~]+)\0*$/;

export function modelProperties({ model, storage, builder }: Context): PropertyGroup[] {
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
    ...propertyGroup('Metadata', metadata),
  ];
}

function signatureProperties(model: ModelTable, signature: SignatureTable): PropertyGroup[] {
  const { key, subgraph, inputs, outputs } = signature;
  const tensors = model.subgraphs.at(subgraph)?.tensors;
  const facts = (role: string, aliases: SignatureTable['inputs']): Fact[] =>
    aliases.map(({ name, tensor }) => [`${role} ${name}`, tensors?.[tensor]?.name || `#${tensor}`]);
  return propertyGroup(`Signature ${key}`, [
    ['Subgraph', subgraph],
    ...facts('Input', inputs),
    ...facts('Output', outputs),
  ]);
}

function metadataFacts(name: string, bytes: ByteSource): Fact[] {
  const start = prefixOf(bytes, LONGEST_TEXT).toString('latin1');
  if (start.slice(4, 8) === 'M001') {
    const card = readRoot(bytes, MODEL_CARD);
    return [
      ['Name', card.name],
      ['Description', card.description],
      ['Version', card.version],
      ['Author', card.author],
      ['License', card.license],
    ];
  }
  const text = bytes.size <= LONGEST_TEXT ? PADDED_TEXT.exec(start)?.[1] : undefined;
  return [[name, text ?? formatBytes(bytes.size)]];
}
