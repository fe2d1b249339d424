import { innerWidth } from 'svelte/reactivity/window';
import type { Settings } from '$contract/settings';

export type SidePanelName = keyof typeof SETTINGS;

const SETTINGS = { sidebar: 'showsSidebar', inspector: 'showsInspector' } as const;

/** Panels shrink, so that the picture gets this much room. */
export const ROOMY_PICTURE = { width: 620, height: 280 };
/** A side panel gives way to keep this width, and a maximized tab leaves this height. */
export const MIN_PICTURE = { width: 480, height: 100 };
export const MIN_PANEL_WIDTH = 240;

interface Host {
  readonly settings: Settings;
  changeSettings(change: Partial<Settings>): void;
}

/** Which side panels show. Where only one has room, it is the one that was asked for last. */
export class SidePanels {
  private preferred = $state<SidePanelName>();

  constructor(private readonly app: Host) {}

  isOpen(panel: SidePanelName): boolean {
    const hasRoomForBoth = (innerWidth.current ?? 0) >= MIN_PICTURE.width + 2 * MIN_PANEL_WIDTH;
    const { settings } = this.app;
    const preferred = this.preferred ?? (settings.showsInspector ? 'inspector' : 'sidebar');
    return settings[SETTINGS[panel]] && (hasRoomForBoth || panel === preferred);
  }

  setOpen(panel: SidePanelName, isOpen: boolean): void {
    this.preferred = panel;
    this.app.changeSettings({ [SETTINGS[panel]]: isOpen });
  }
}
