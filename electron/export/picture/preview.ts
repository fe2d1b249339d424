import type { Job } from '../../contract/job';
import type { PicturePreview } from '../../contract/outputs-api';
import { PALETTES } from '../../contract/picture/palette';
import type { Picture } from '../../contract/picture/picture';
import type { PictureRequest } from '../../contract/saving';
import { subJob, waitFor } from '../../model/job';
import { loadFontFiles } from './fonts';
import { loadRenderer, pixelsOf, usualScale, writePng } from './png';
import { posterOf } from './poster';
import { inMemory } from './writer';

const MAX_PIXELS = { width: 1280, height: 720 };
/** The renderer cannot be interrupted, and takes seconds for more. */
const MAX_MARKS = 20_000;
/** At a smaller scale, text is not worth the time that it takes. */
const MIN_TEXT_SCALE = 0.2;

/** A small image of what would be written, and the size that the file would have. */
export function* previewPicture(picture: Picture, request: PictureRequest): Job<PicturePreview> {
  const poster = yield* subJob(posterOf(picture, PALETTES[request.scheme], request), 0, 0);
  const { width, height } = poster.area;
  const size = pixelsOf(poster, request.kind === 'png' ? usualScale(poster) : 1);
  const scale = Math.min(MAX_PIXELS.width / width, MAX_PIXELS.height / height, 2);
  const marks = poster.marks.filter(({ text }) => text === undefined || scale >= MIN_TEXT_SCALE);
  if (marks.length > MAX_MARKS) return size;
  const [renderer, fonts] = yield* waitFor(Promise.all([loadRenderer(), loadFontFiles()]));
  const small = { ...poster, marks };
  return {
    ...size,
    png: yield* inMemory((write) => writePng(small, { renderer, fonts }, { scale }, write)),
  };
}
