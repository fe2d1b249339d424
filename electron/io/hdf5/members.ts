// The links of a group and the attributes of an object, in each of the ways that they are stored.
import { decodeName } from '../text';
import { entriesOfTree, recordsOfTree } from './b-trees';
import { Cursor, blocksOnce, paddedTo8, untilZero } from './cursor';
import { fractalHeap } from './heaps';
import { MESSAGE, type Messages } from './messages';
import { countOf, readDataspace, readDatatype, readTexts } from './types';

export interface Link {
  readonly name: string;
  /** Undefined for a link by path, which may lead into another file and is never followed. */
  readonly address: number | undefined;
}

const LINK_FLAG = { sizeBytes: 3, hasOrder: 4, hasKind: 8, hasCharset: 16 };
const HARD_LINK = 0;
const TRACKS_ORDER = 1;
const HAS_SHARED_PARTS = 3;

export function* linksOf(messages: Messages): Generator<Link> {
  for (const table of messages(MESSAGE.symbolTable)) yield* symbolsOf(table);
  yield* messages(MESSAGE.link).map(readLink);
  for (const info of messages(MESSAGE.linkInfo)) {
    const idOf = (record: Cursor): Cursor => record.skip(4);
    for (const body of denselyStored(info, 8, idOf)) yield readLink(body);
  }
}

function* symbolsOf(table: Cursor): Generator<Link> {
  const { file } = table;
  const [tree, heap] = [table.address(), new Cursor(file, table.address())];
  const size = heap.expect('HEAP').skip(4).length();
  const names = new Cursor(file, heap.skip(file.lengthSize).address()).bytes(size);
  const open = blocksOnce(file);
  for (const { address } of entriesOfTree(file, tree, file.lengthSize)) {
    const node = open(address).expect('SNOD').skip(2);
    for (let count = node.uint(2); count > 0; count--) {
      const name = decodeName(untilZero(names.subarray(node.length())));
      yield { name, address: node.optionalAddress() };
      node.skip(24);
    }
  }
}

function readLink(body: Cursor): Link {
  const flags = body.skip(1).uint(1);
  const kind = flags & LINK_FLAG.hasKind ? body.uint(1) : HARD_LINK;
  if (flags & LINK_FLAG.hasOrder) body.skip(8);
  if (flags & LINK_FLAG.hasCharset) body.skip(1);
  const name = decodeName(body.bytes(body.uint(2 ** (flags & LINK_FLAG.sizeBytes))));
  return { name, address: kind === HARD_LINK ? body.address() : undefined };
}

/** The messages that a crowded object has moved to a heap, which a B-tree indexes by name. */
function* denselyStored(
  info: Cursor,
  orderSize: number,
  idOf: (record: Cursor) => Cursor,
): Generator<Cursor> {
  if (info.skip(1).uint(1) & TRACKS_ORDER) info.skip(orderSize);
  const heap = info.optionalAddress();
  if (heap === undefined) return;
  const objectAt = fractalHeap(info.file, heap);
  for (const record of recordsOfTree(info.file, info.address())) yield objectAt(idOf(record));
}

/** The attributes that hold text or nothing, each as a list. */
export function textAttributesOf(messages: Messages): Map<string, string[]> {
  const dense = messages(MESSAGE.attributeInfo).flatMap((info) => [
    ...denselyStored(info, 2, (record) => record.part(8)),
  ]);
  return new Map([...messages(MESSAGE.attribute), ...dense].flatMap(readAttribute));
}

function readAttribute(body: Cursor): [name: string, texts: string[]][] {
  const [version, flags] = [body.uint(1), body.uint(1)];
  if (version > 1 && flags & HAS_SHARED_PARTS) return [];
  const [nameSize, typeSize, shapeSize] = [2, 2, 2]
    .map((size) => body.uint(size))
    .map((size) => (version === 1 ? paddedTo8(size) : size));
  if (version > 2) body.skip(1);
  const name = decodeName(untilZero(body.bytes(nameSize)));
  const type = readDatatype(body.part(typeSize));
  const count = countOf(readDataspace(body.part(shapeSize)).shape);
  if (count === 0) return [[name, []]];
  return type.kind.endsWith('text') ? [[name, readTexts(body, type, count)]] : [];
}
