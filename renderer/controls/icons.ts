const WINDOW =
  'M3.5 3h9A1.5 1.5 0 0 1 14 4.5v7a1.5 1.5 0 0 1-1.5 1.5h-9A1.5 1.5 0 0 1 2 11.5v-7A1.5 1.5 0 0 1 3.5 3z';

const CIRCLE = 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2z';

/** Strokes on a grid of 16. */
export const ICONS = {
  back: 'M13 8H3m4-4L3 8l4 4',
  forward: 'M3 8h10M9 4l4 4-4 4',
  left: 'M10 3.5 5.5 8l4.5 4.5',
  right: 'M6 3.5 10.5 8 6 12.5',
  down: 'M3.5 6 8 10.5 12.5 6',
  enlarge: 'M9.5 3H13v3.5M13 3 9.2 6.8M6.5 13H3V9.5M3 13l3.8-3.8',
  shrink: 'M13 6.5H9.5V3m0 3.5 4-4M3 9.5h3.5V13m0-3.5-4 4',
  close: 'm4 4 8 8m0-8-8 8',
  check: 'm3 8.5 3.5 3.5L13 4.5',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zm3.3 7.8 3.2 3.2',
  outside: 'M5 11l6-6M6 5h5v5',
  warning: 'M8 2 1.5 13.5h13zm0 4.5v3m0 2v.01',
  error: `${CIRCLE}m-2.2 3.8 4.4 4.4m0-4.4-4.4 4.4`,
  info: `${CIRCLE}m0 5.5v3.5m0-5.8v.01`,
  edit: 'M10.5 3 13 5.5 5.5 13H3v-2.5z',
  undo: 'M5.5 3.5 2.5 6.5l3 3m-3-3H10a3.25 3.25 0 0 1 0 6.5H7',
  redo: 'm10.5 3.5 3 3-3 3m3-3H6A3.25 3.25 0 0 0 6 13h3',
  swap: 'M2.5 5.5h11l-3-3m3 8h-11l3 3',
  copy: 'M6 6h7.5v7.5H6zM10 6V2.5H2.5V10H6',
  file: 'M4 2h5l3.5 3.5V14H4zm5 0v3.5h3.5',
  save: 'M8 2.5v8m-3.5-3.5L8 10.5 11.5 7M3 13.5h10',
  run: 'M4.5 2.8v10.4L13 8z',
  sidebar: `${WINDOW}M6 3v10`,
  inspector: `${WINDOW}M10 3v10`,
} as const;

export type IconName = keyof typeof ICONS;
