import { piecedSource, type ByteSource, type Piece } from '../../byte-source';
import { checkLimit } from '../../limits';
import type { TextCursor } from '../../text-cursor';
import { SMALL_FIELD, WireType, type OutlinedSource } from '../wire';
import { ByteWriter } from './byte-writer';
import { STEP_BYTES, type Step } from './step';

/** A part of a weight, which belongs before byte `at` of what was written. */
interface Gap {
  readonly at: number;
  readonly size: number;
  readonly textOffset: number;
  readonly step: Step;
}

/** A length is known only at the end of its field, so it gets room for 32 GiB. */
const LENGTH_BYTES = 5;

/** Writes protobuf's binary form while a text is read, leaving gaps for the weights. */
export class WireWriter {
  readonly out = new ByteWriter();
  private readonly gaps: Gap[] = [];
  private gapBytes = 0;
  private readonly open: { start: number; gapBytes: number }[] = [];

  constructor(private readonly cursor: TextCursor) {}

  tag(number: number, wireType: number): void {
    this.out.varint(number * 8 + wireType);
  }

  /** Starts a length-delimited field, which lasts until `end`. */
  begin(number: number): void {
    checkLimit('messageDepth', this.open.length);
    this.tag(number, WireType.delimited);
    this.open.push({ start: this.out.claim(LENGTH_BYTES), gapBytes: this.gapBytes });
  }

  end(): void {
    const { out } = this;
    const { start, gapBytes } = this.open[this.open.length - 1];
    this.open.pop();
    const written = out.length - start - LENGTH_BYTES;
    let length = written + this.gapBytes - gapBytes;
    // A small field has no gaps, so it can move up to a length without padding.
    const width = length < 0x80 ? 1 : length <= SMALL_FIELD ? 2 : LENGTH_BYTES;
    for (let i = 0; i < width; i++, length = Math.floor(length / 0x80)) {
      out.bytes[start + i] = (length % 0x80) | (i < width - 1 ? 0x80 : 0);
    }
    if (width === LENGTH_BYTES) return;
    out.bytes.copyWithin(start + width, start + LENGTH_BYTES, out.length);
    out.length -= LENGTH_BYTES - width;
  }

  /** A length-delimited field with what the steps write. */
  field(number: number, first: Step, isBulk: boolean): void {
    this.begin(number);
    this.content(first, isBulk);
    this.end();
  }

  /** Runs the steps. Of bulk content, only the way to make it again is kept. */
  private content(first: Step, isBulk: boolean): void {
    const { out } = this;
    const start = out.length;
    for (let step: Step | undefined = first; step;) {
      const at = out.length;
      const textOffset = this.cursor.offset;
      const rest: Step | undefined = step(out);
      const size = out.length - at;
      if (isBulk && size > SMALL_FIELD) {
        this.gaps.push({ at, size, textOffset, step });
        this.gapBytes += size;
        out.length = at;
      }
      if (rest) checkLimit('fieldBytes', out.length - start);
      step = rest;
    }
  }

  finish(): OutlinedSource {
    const zeros = Buffer.alloc(this.gaps.reduce((max, { size }) => Math.max(max, size), 0));
    // Reading a weight later on is no part of opening the file.
    this.cursor.onProgress = undefined;
    return {
      source: this.filledWith((gap) => this.makeAgain(gap)),
      outline: this.filledWith(({ size }) => zeros.subarray(0, size)),
    };
  }

  private makeAgain({ textOffset, step }: Gap): Buffer {
    const out = new ByteWriter();
    out.reserve(STEP_BYTES);
    this.cursor.seek(textOffset);
    step(out);
    return out.written();
  }

  private filledWith(fill: (gap: Gap) => Buffer): ByteSource {
    const pieces: Piece[] = [];
    let reached = 0;
    const addWritten = (end: number): void => {
      const start = reached;
      const bytes = (): Buffer => this.out.bytes.subarray(start, end);
      if (end > start) pieces.push({ size: end - start, bytes });
      reached = end;
    };
    for (const gap of this.gaps) {
      addWritten(gap.at);
      pieces.push({ size: gap.size, bytes: () => fill(gap) });
    }
    addWritten(this.out.length);
    return piecedSource(pieces);
  }
}
