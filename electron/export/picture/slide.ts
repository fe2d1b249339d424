// Fits a picture to a slide: margins to 16:9 and, for a long one, strips side by side.
import { least, range } from 'd3';
import { FONTS } from '../../contract/picture/metrics';
import type { Palette } from '../../contract/picture/palette';
import { Fold, boundsOf, type Picture, type Rectangle } from '../../contract/picture/picture';
import { clipped, type Poster } from './marks';
import { SvgSurface, type Mark } from './svg-surface';

const SLIDE = { width: 16, height: 9 };
const MAX_STRIPS = 6;
/** Between strips, and before each for its caption. */
const GAP = 30;
/** Each further strip must enlarge the picture by this much to be worth a cut. */
const MIN_GAIN = 1.2;
/** A picture that fits a slide of this width can be read as it is. */
const READABLE_WIDTH = 1280;
/** No number of strips makes more boxes readable. */
const MAX_BOXES = 2000;
/** This much of an edge stays with each of its boxes. */
const STUB = 6;
/** A cut moves by up to this share of a strip to avoid one frame. */
const FRAME_PENALTY = 0.12;

/** The smallest area of 16:9 in whole pixels that has this one in its middle. */
export function slideAround({ x, y, width, height }: Rectangle): Rectangle {
  const unit = Math.ceil(Math.max(width / SLIDE.width, height / SLIDE.height));
  const size = { width: unit * SLIDE.width, height: unit * SLIDE.height };
  return {
    x: x - Math.round((size.width - width) / 2),
    y: y - Math.round((size.height - height) / 2),
    ...size,
  };
}

/** The number of strips that suits a picture, and about how wide its slide then is. */
export function bestFit({ width, height, boxes, edges }: Picture): {
  strips: number;
  width: number;
} {
  const fits = range(1, MAX_STRIPS + 1).map((strips) => {
    const size = edges.isSideways
      ? { width: width / strips, height: (height + GAP) * strips }
      : { width: (width + GAP) * strips, height: height / strips };
    return { strips, width: slideAround({ x: 0, y: 0, ...size }).width };
  });
  if (boxes.count > MAX_BOXES) return fits[0];
  return fits.reduce((best, fit) =>
    best.width > READABLE_WIDTH && fit.width * MIN_GAIN <= best.width ? fit : best,
  );
}

/** Cuts a poster across the flow, and sets the strips in columns or, if it flows sideways, in rows. */
export function inStrips(poster: Poster, picture: Picture, palette: Palette): Poster {
  const { area } = poster;
  const { isSideways } = picture.edges;
  const ends = [0, ...cutsOf(poster, picture), isSideways ? area.width : area.height];
  if (ends.length === 2) return poster;

  const clips: Rectangle[] = [];
  const marks: Mark[] = [];
  const captions = new SvgSurface();
  let [width, height] = [0, 0];
  for (const strip of range(ends.length - 1)) {
    const [start, length] = [ends[strip], ends[strip + 1] - ends[strip]];
    const part = isSideways
      ? { ...area, x: start, width: length }
      : { ...area, y: start, height: length };
    const [x, y] = isSideways
      ? [GAP, strip * (area.height + GAP) + GAP]
      : [strip * (area.width + GAP), GAP];
    marks.push(
      ...clipped(poster.marks, part, strip).map((mark) => moved(mark, x - part.x, y - part.y)),
    );
    clips.push(part);
    const style = { font: FONTS.note, colour: palette.mutedText, anchor: 'start' } as const;
    captions.text(
      `${strip + 1} of ${ends.length - 1}`,
      x + (isSideways ? 0 : GAP / 2),
      y - 9,
      style,
    );
    [width, height] = [
      Math.max(width, x + part.width + (isSideways ? GAP : 0)),
      Math.max(height, y + part.height + (isSideways ? 0 : GAP)),
    ];
  }
  return {
    ...poster,
    area: { x: 0, y: 0, width, height },
    clips,
    marks: [...marks, ...captions.marks],
  };
}

/** Places at even distances along the flow, moved so that they cross no box or text, and few frames. */
function cutsOf({ area, marks }: Poster, picture: Picture): number[] {
  const { strips } = bestFit(picture);
  if (strips === 1) return [];
  const spanOf = ({ x, y, width, height }: Rectangle): number[] =>
    picture.edges.isSideways ? [x, x + width] : [y, y + height];
  const spansOfBoxes = (areFrames: boolean): number[][] =>
    range(picture.boxes.count)
      .filter((box) => (picture.boxes.fold[box] === Fold.open) === areFrames)
      .map((box) => spanOf(boundsOf(picture, box)));
  const texts = marks.filter(({ text }) => text !== undefined).map(({ bounds }) => spanOf(bounds));
  const [frames, solid] = [
    spansOfBoxes(true),
    [...spansOfBoxes(false).map(([from, to]) => [from - STUB, to + STUB]), ...texts],
  ];
  const crossed = (spans: number[][], at: number): number =>
    spans.filter(([from, to]) => from - 1 < at && at < to + 1).length;

  const free = [...new Set([...solid, ...frames].map(([, to]) => Math.ceil(to) + 1))].filter(
    (at) => crossed(solid, at) === 0,
  );
  const length = spanOf(area)[1] / strips;
  return range(1, strips).flatMap((strip) => {
    const offset = (at: number): number => Math.abs(at / length - strip);
    const near = free.filter((at) => offset(at) < 0.5);
    return least(near, (at) => offset(at) + FRAME_PENALTY * crossed(frames, at)) ?? [];
  });
}

function moved({ markup, bounds, text }: Mark, dx: number, dy: number): Mark {
  return {
    markup: `<g transform="translate(${dx} ${dy})">${markup}</g>`,
    bounds: { ...bounds, x: bounds.x + dx, y: bounds.y + dy },
    text,
  };
}
