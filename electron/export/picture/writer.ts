import type { Job } from '../../contract/job';
import { PALETTES } from '../../contract/picture/palette';
import type { Picture } from '../../contract/picture/picture';
import type { PictureRequest } from '../../contract/saving';
import { InputError } from '../../io/input-error';
import type { Fill } from '../../io/write';
import { subJob } from '../../model/job';
import { loadFontFiles } from './fonts';
import { loadRenderer, usualScale, writePng } from './png';
import { posterOf } from './poster';
import { writeSvg } from './svg';

/** Past these sizes, a clipboard or the program that is pasted into gives up. */
const MAX_COPIED = { pixels: 64_000_000, marks: 200_000 };

/** Loads what it takes, and gives the work of writing a picture. */
export async function pictureWriter(
  picture: Picture,
  request: PictureRequest,
  isCopy = false,
): Promise<Fill> {
  const fonts = await loadFontFiles();
  const renderer = request.kind === 'png' ? await loadRenderer() : undefined;
  return function* (write) {
    const poster = yield* subJob(posterOf(picture, PALETTES[request.scheme], request), 0, 0.1);
    const { area, marks } = poster;
    const isLarge = renderer
      ? area.width * area.height > MAX_COPIED.pixels
      : marks.length > MAX_COPIED.marks;
    if (isCopy && isLarge)
      throw new InputError('the picture is too large to copy; save it instead');

    const scale = request.scale ?? usualScale(poster);
    const writing = renderer
      ? writePng(poster, { renderer, fonts }, { scale }, write)
      : writeSvg(poster, fonts, write);
    yield* subJob(writing, 0.1, 1);
  };
}

export function* inMemory(fill: Fill): Job<Uint8Array> {
  const parts: Uint8Array[] = [];
  yield* fill((content) => void parts.push(Buffer.from(content)));
  return Buffer.concat(parts);
}
