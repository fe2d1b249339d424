import fs from 'node:fs';
import { BrowserWindow, app, type BaseWindow, type Event } from 'electron';
import type { SharedState } from '../contract/shell-api';
import { AppWindow } from './app-window';
import type { LaunchRequest } from './arguments';
import { fileEntry } from './file-entry';
import { SAMPLES } from './resources';
import type { SettingsFile } from './settings-file';
import { sidesOf } from './sides';

const MAX_RECENT_FILES = 10;

/** The app's windows: one a model. */
export class Windows {
  private readonly all = new Set<AppWindow>();

  constructor(readonly settings: SettingsFile) {
    settings.onChange(() => {
      for (const window of this.all) window.send('sharedState', this.sharedState);
    });
  }

  get sharedState(): SharedState {
    const settings = this.settings.current;
    return { settings, recentFiles: settings.recentFiles.map(fileEntry), samples: SAMPLES };
  }

  /** The window with this frame, or else the one that the user is most likely looking at. */
  of(frame: BaseWindow | null | undefined): AppWindow | undefined {
    const windows = [...this.all];
    const wanted = frame ?? BrowserWindow.getFocusedWindow();
    return windows.find((window) => window.frame === wanted) ?? windows.at(-1);
  }

  /** Every way of opening a file ends here. With no targets, some window comes forward. */
  open({ targets, select }: LaunchRequest, origin?: AppWindow): void {
    if (targets.length === 0) (this.of(undefined) ?? this.create()).bringForward();
    for (const target of targets) void this.openOne(target, select, origin);
  }

  /** A comparison gets a window of its own, so that the models stay open as they are. */
  compare(earlier: string, target: string, origin?: AppWindow): void {
    const window = this.vacant(origin) ?? this.create();
    window.bringForward();
    void window.slot.load({ target, earlier });
  }

  /** Shows what a window's edits make of its model, and follows them from then on. */
  preview(origin: AppWindow): void {
    const { slot, edits } = origin;
    if (slot.path === undefined) return;
    const isOpen = origin.preview?.frame.isDestroyed() === false && origin.preview.slot.previewed;
    const window = (origin.preview = isOpen && origin.preview ? origin.preview : this.create());
    window.bringForward();
    if (!isOpen)
      void window.slot.load({ target: slot.path, earlier: slot.path, edits: edits.list });
  }

  async openTogether(targets: readonly string[], origin: AppWindow): Promise<void> {
    const sides = await sidesOf(targets);
    if (sides) this.compare(...sides, origin);
    else this.open({ targets }, origin);
  }

  /** Holds a quit back while a window has work to lose, and takes it up again if the user agrees. */
  async confirmQuit(quit: Event): Promise<void> {
    const window = [...this.all].find(({ hasWorkToLose }) => hasWorkToLose);
    if (!window) return;
    quit.preventDefault();
    window.bringForward();
    if (await window.closeAfterAsking('Quit')) app.quit();
  }

  remember(file: string): void {
    if (SAMPLES.some((sample) => sample.path === file)) return;
    const others = this.settings.current.recentFiles.filter((other) => other !== file);
    this.settings.change({ recentFiles: [file, ...others].slice(0, MAX_RECENT_FILES) });
    app.addRecentDocument(file);
  }

  private async openOne(target: string, select?: string, origin?: AppWindow): Promise<void> {
    const [known] = this.holding(target);
    const window = known ?? this.vacant(origin) ?? this.create();
    window.bringForward();

    const isThere = window === known && known.slot.status.phase !== 'failed';
    const path = isThere ? known.slot.path : await window.slot.load({ target });
    if (path === undefined) return;

    // Only reading tells that a folder and a file in it are the same model.
    const twin = this.holding(path).find(
      (other) => other !== window && other.slot.status.phase === 'open',
    );
    if (twin) {
      window.slot.empty();
      this.all.delete(window);
      window.frame.close();
      twin.bringForward();
    }
    if (select !== undefined) (twin ?? window).select(select);
  }

  private holding(target: string): AppWindow[] {
    const wanted = realPath(target);
    return [...this.all].filter(
      ({ slot }) => slot.path && !slot.earlier && realPath(slot.path) === wanted,
    );
  }

  /** An error stays up until its own window is used to open something else. */
  private vacant(origin: AppWindow | undefined): AppWindow | undefined {
    const phase = origin?.slot.status.phase;
    if ((phase === 'empty' || phase === 'failed') && !origin?.hasWorkToLose) return origin;
    return [...this.all].find((each) => each.slot.status.phase === 'empty' && !each.hasWorkToLose);
  }

  private create(): AppWindow {
    const window = new AppWindow(this.settings);
    this.all.add(window);
    window.frame.on('closed', () => this.all.delete(window));
    return window;
  }
}

function realPath(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch {
    return file;
  }
}
