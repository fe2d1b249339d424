// Sizes that the layout reserves and the painter fills, in pixels at 100%.

export interface Font {
  readonly face: 'regular' | 'bold' | 'mono';
  readonly size: number;
  readonly isItalic?: boolean;
}

export const FACES = {
  regular: { family: 'Inter, system-ui, sans-serif', weight: 400 },
  bold: { family: 'Inter, system-ui, sans-serif', weight: 600 },
  mono: { family: "'JetBrains Mono', ui-monospace, monospace", weight: 400 },
} as const;

export const FONTS = {
  title: { face: 'bold', size: 12.5 },
  detail: { face: 'mono', size: 10.5 },
  inferred: { face: 'mono', size: 10.5, isItalic: true },
  pill: { face: 'regular', size: 11.5 },
  note: { face: 'regular', size: 11 },
  badge: { face: 'mono', size: 9 },
} as const satisfies Record<string, Font>;

export const CARD = {
  /** Left of the text is the coloured bar. */
  textLeft: 18,
  paddingRight: 14,
  /** A card's height with no lines under the title. */
  height: 30,
  lineHeight: 14,
  radius: 7,
} as const;

export const PILL = { padding: 14, height: 24, stubHeight: 20 } as const;

export const FRAME = { headerHeight: 32, textInset: 13, padding: 18, radius: 10 } as const;

/** The room that the triangle of a box that opens takes before its title. */
export const CHEVRON_WIDTH = 12;

/** How far each of the two sheets behind a stack sticks out. */
export const DECK_STEP = 3.5;

export const CONTROL = { size: 20, gap: 8, inset: 10 } as const;

export const MARK_RADIUS = 7;

export const BADGE = { height: 14, padding: 4, gap: 6 } as const;

/** Badges hold only ASCII, and each of those characters is 0.6 em wide in the monospaced face. */
export function badgeWidth(text: string): number {
  return Math.ceil(text.length * FONTS.badge.size * 0.6) + 2 * BADGE.padding;
}

export const EDGE = { labelOffset: 8, labelHeight: 18, arrowLength: 7 } as const;
