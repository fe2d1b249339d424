// An object's header is a list of messages, which may go on in further blocks.
import { blocksOnce, cursorIn, damaged, unsupported, Cursor, type Hdf5File } from './cursor';

export const MESSAGE = {
  dataspace: 1,
  linkInfo: 2,
  datatype: 3,
  link: 6,
  externalFiles: 7,
  layout: 8,
  filters: 11,
  attribute: 12,
  continuation: 16,
  symbolTable: 17,
  attributeInfo: 21,
};

/** The bodies of an object's messages of one type. */
export type Messages = (type: number) => Cursor[];

const IS_SHARED = 2;
const HEADER_FLAG = { sizeBytes: 3, tracksOrder: 4, hasThresholds: 16, hasTimes: 32 };
const CHECKSUM_BYTES = 4;

export function readMessages(file: Hdf5File, address: number): Messages {
  const open = blocksOnce(file);
  const header = open(address);
  const isOld = new Cursor(file, address).uint(1) === 1;
  const flags = isOld ? 0 : header.expect('OHDR').skip(1).uint(1);
  const afterFlags = isOld ? 3 : flags & HEADER_FLAG.tracksOrder ? 2 : 0;
  const typeSize = isOld ? 2 : 1;

  const found: { type: number; isShared: boolean; body: Buffer }[] = [];
  const blocks = [isOld ? oldFirstBlock(header) : firstBlock(header, flags)];
  for (const block of blocks) {
    while (block.remaining >= typeSize + 3 + afterFlags) {
      const [type, size, ownFlags] = [block.uint(typeSize), block.uint(2), block.uint(1)];
      const body = block.skip(afterFlags).bytes(size);
      found.push({ type, body, isShared: (ownFlags & IS_SHARED) !== 0 });
      if (type !== MESSAGE.continuation) continue;
      const pointer = cursorIn(file, body);
      const [next, length] = [open(pointer.address()), pointer.length()];
      blocks.push(
        isOld ? next.part(length) : next.expect('OCHK').part(length - 4 - CHECKSUM_BYTES),
      );
    }
  }
  return (wanted) =>
    found
      .filter(({ type }) => type === wanted)
      .map(({ body, isShared }) => {
        if (isShared) throw unsupported('the shared messages');
        return cursorIn(file, body);
      });
}

export function requiredMessage(messages: Messages, name: keyof typeof MESSAGE): Cursor {
  const body = messages(MESSAGE[name]).at(0);
  if (!body) throw damaged(`a dataset has no ${name}`);
  return body;
}

function oldFirstBlock(header: Cursor): Cursor {
  const size = header.skip(8).uint(4);
  return header.skip(4).part(size);
}

function firstBlock(header: Cursor, flags: number): Cursor {
  if (flags & HEADER_FLAG.hasTimes) header.skip(16);
  if (flags & HEADER_FLAG.hasThresholds) header.skip(4);
  return header.part(header.uint(2 ** (flags & HEADER_FLAG.sizeBytes)));
}
