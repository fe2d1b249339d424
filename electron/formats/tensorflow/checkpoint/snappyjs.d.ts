declare module 'snappyjs' {
  export function uncompress(compressed: Buffer, maxLength: number): Buffer;
  export function compress(bytes: Buffer): Buffer;
}
