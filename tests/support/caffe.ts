// Writes Caffe nets: as text, and in binary by the field numbers of the format's schema.
import { Document } from '../../electron/document/document';
import { bytesField, bytesOf, packedInts } from './protobuf';
import { scratchFolder } from './scratch';

export const input = (name: string, ...sizes: number[]) =>
  `input: "${name}" input_shape { dim: [${sizes}] }\n`;

/** `wiring` is `bottoms -> tops`. The layer is named after its first top. */
export function layer(type: string, wiring: string, settings = '') {
  const [bottoms, tops] = wiring.split('->').map((side) => side.split(' ').filter(Boolean));
  const list = (field, names) => names.map((name) => `${field}: "${name}"`).join(' ');
  const wires = `${list('bottom', bottoms)} ${list('top', tops)}`;
  return `layer { name: "${tops[0]}" type: "${type}" ${wires} ${settings} }\n`;
}

export const blob = (shape: number[], values: number[]) =>
  Buffer.concat([
    bytesField(7, packedInts(1, shape)),
    bytesField(5, bytesOf(new Float32Array(values))),
  ]);

/** A layer from `x` to a blob of its own name. */
export const binaryLayer = (name: string, type: string, blobs: Buffer[], ...more: Buffer[]) =>
  bytesField(
    100,
    ...[bytesField(1, name), bytesField(2, type), bytesField(3, 'x'), bytesField(4, name)],
    ...blobs.map((each) => bytesField(7, each)),
    ...more,
  );

export const binaryNet = (...layers: Buffer[]) =>
  Buffer.concat([bytesField(1, 'net'), bytesField(3, 'x'), ...layers]);

/** Opens the first of the files, or what `target` names among them. */
export function openFiles(files: Record<string, Buffer | string>, target = Object.keys(files)[0]) {
  return Document.open(`${scratchFolder(files)}/${target}`);
}

export const openNet = (...parts: string[]) => openFiles({ download: parts.join('') });
