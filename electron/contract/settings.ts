export const THEMES = ['system', 'light', 'dark'] as const;

export type Theme = (typeof THEMES)[number];

/** The state that the app remembers from one run to the next. Sizes are in pixels. */
export interface Settings {
  readonly theme: Theme;
  /** The latest first. */
  readonly recentFiles: readonly string[];
  readonly windowWidth: number;
  readonly windowHeight: number;
  readonly sidebarWidth: number;
  readonly inspectorWidth: number;
  readonly answersHeight: number;
  readonly showsSidebar: boolean;
  readonly showsInspector: boolean;
  readonly showsMinimap: boolean;
  /** The tree lists operations flat, as the file has them. */
  readonly listsFileOrder: boolean;
}

export const DEFAULT_SETTINGS: Settings = {
  theme: 'system',
  recentFiles: [],
  windowWidth: 1440,
  windowHeight: 900,
  sidebarWidth: 310,
  inspectorWidth: 330,
  answersHeight: 320,
  showsSidebar: true,
  showsInspector: true,
  showsMinimap: true,
  listsFileOrder: false,
};
