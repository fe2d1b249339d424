import electron, { clipboard, nativeImage, type NativeImage } from 'electron';

/** Electron 41 has this, where later releases have the web's `ClipboardItem`. */
interface OlderClipboard {
  writeImage?(image: NativeImage): void;
}

export async function copyImage(png: Uint8Array): Promise<void> {
  const older = clipboard as OlderClipboard;
  const bytes = Buffer.from(png);
  if (older.writeImage) return older.writeImage(nativeImage.createFromBuffer(bytes));
  const blob = new Blob([bytes], { type: 'image/png' });
  await clipboard.write([new electron.ClipboardItem({ 'image/png': blob })]);
}
