import type { Job } from '../../contract/job';
import { FACES } from '../../contract/picture/metrics';
import { fontsFor, type FontFile } from './fonts';
import { clipId, type Poster } from './marks';
import { attributes } from './svg-surface';

const MARKS_AT_ONCE = 5000;

/** A standalone SVG document, with its text as text and the fonts for that inside it. */
export function* writeSvg(
  poster: Poster,
  fonts: readonly FontFile[],
  write: (text: string) => void,
): Job<void> {
  const { marks } = poster;
  write(opening(poster, fontsFor(marks, fonts).used));
  for (let start = 0; start < marks.length; start += MARKS_AT_ONCE) {
    yield start / marks.length;
    write(
      marks
        .slice(start, start + MARKS_AT_ONCE)
        .map(({ markup }) => `${markup}\n`)
        .join(''),
    );
  }
  write('</svg>\n');
}

/** The SVG without embedded fonts, for a renderer that has them already. */
export function bareSvg(poster: Poster, scale: number): string {
  return `${opening(poster, [], scale)}${poster.marks.map(({ markup }) => markup).join('')}</svg>`;
}

function opening(
  { area, background, clips = [] }: Poster,
  fonts: readonly FontFile[],
  scale = 1,
): string {
  const { x, y, width, height } = area;
  const size = attributes({ width: width * scale, height: height * scale });
  const styles = [
    'text{white-space:pre;font-variant-ligatures:none}',
    ...Object.entries(FACES).map(
      ([face, { family, weight }]) => `.${face}{font-family:${family};font-weight:${weight}}`,
    ),
    ...fonts.map(
      ({ family, weight, unicodeRange, data }) =>
        `@font-face{font-family:'${family}';font-weight:${weight};unicode-range:${unicodeRange};src:url(data:font/woff2;base64,${data})}`,
    ),
  ];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" xml:space="preserve"${size} viewBox="${x} ${y} ${width} ${height}">`,
    `<style>${styles.join('\n')}</style>`,
    ...clips.map(
      (clip, i) => `<clipPath id="${clipId(i)}"><rect${attributes({ ...clip })}/></clipPath>`,
    ),
    background &&
      `<rect${attributes({ x: x - 1, y: y - 1, width: width + 2, height: height + 2, fill: background })}/>`,
  ]
    .map((line) => (line ? `${line}\n` : ''))
    .join('');
}
