import { isDeepStrictEqual } from 'node:util';
import { BrowserWindow, Menu, nativeTheme, screen } from 'electron';
import type { CommandStates } from '../contract/commands';
import type { Edit } from '../contract/edits-api';
import { PALETTES } from '../contract/picture/palette';
import { CHANNELS, titleOf } from '../contract/shell-api';
import type { ShellEvents, Status, SharedState } from '../contract/shell-api';
import { confirmClose } from './confirm-close';
import { PAGE_URL, WEB_PREFERENCES } from './lockdown';
import { ModelSlot } from './model-slot';
import { ICON } from './resources';
import type { SettingsFile } from './settings-file';
import { WindowEdits } from './window-edits';

const MINIMUM_SIZE = { minWidth: 720, minHeight: 480 };
const RESIZE_PAUSE_MS = 500;

/** One window, and the model in it. */
export class AppWindow {
  readonly frame: BrowserWindow;
  readonly slot = new ModelSlot({
    onStatus: (status) => this.showStatus(status),
    onNotice: (notice) => this.send('notice', notice),
    onProgress: (requestId, fraction) => this.send('progress', { requestId, fraction }),
  });
  /** The commands' states as the page last reported them, for the menus. */
  commandStates: CommandStates = {};
  readonly edits: WindowEdits;
  /** The window that compares its model with the edited one. */
  preview: AppWindow | undefined;

  private isConnected = false;
  private isAsking = false;
  private pathToSelect: string | undefined;

  constructor(settings: SettingsFile) {
    const { windowWidth, windowHeight } = settings.current;
    const room = screen.getPrimaryDisplay().workAreaSize;
    this.frame = new BrowserWindow({
      ...MINIMUM_SIZE,
      width: Math.round(Math.min(windowWidth, room.width)),
      height: Math.round(Math.min(windowHeight, room.height)),
      title: 'Netloupe',
      icon: process.platform === 'linux' ? ICON : undefined,
      backgroundColor: PALETTES[nativeTheme.shouldUseDarkColors ? 'dark' : 'light'].background,
      webPreferences: WEB_PREFERENCES,
    });

    this.edits = new WindowEdits(this.frame);

    this.frame.on('page-title-updated', (event) => event.preventDefault());
    this.keepSizeIn(settings);
    this.frame.on('close', (event) => {
      if (!this.hasWorkToLose) return;
      event.preventDefault();
      void this.closeAfterAsking('Close');
    });
    this.frame.on('closed', () => {
      this.slot.release();
      if (this.preview?.frame.isDestroyed() === false) this.preview.frame.close();
    });
    // Windows ends the app at a logout without closing its windows.
    this.frame.on('session-end', () => this.slot.release());
    this.frame.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
      if (isEditable || selectionText) this.showTextMenu(isEditable);
    });
    this.frame.webContents.on('render-process-gone', (_event, { reason }) => this.recover(reason));
    void this.frame.loadURL(PAGE_URL);
  }

  get hasWorkToLose(): boolean {
    return this.slot.saves.isBusy || this.edits.isUnsaved;
  }

  /** The page listens from now on. */
  connect(sharedState: SharedState): void {
    this.isConnected = true;
    this.send('sharedState', sharedState);
    this.send('status', this.slot.status);
    if (this.pathToSelect !== undefined) this.select(this.pathToSelect);
  }

  send<Name extends keyof ShellEvents>(name: Name, payload: ShellEvents[Name]): void {
    if (!this.isConnected || this.frame.isDestroyed()) return;
    this.frame.webContents.send(CHANNELS.event, name, payload);
  }

  select(structurePath: string): void {
    this.pathToSelect = this.isConnected ? undefined : structurePath;
    if (this.isConnected) this.send('select', structurePath);
  }

  bringForward(): void {
    if (this.frame.isMinimized()) this.frame.restore();
    this.frame.focus();
  }

  setEdits(list: readonly Edit[], isUnsaved: boolean): void {
    const isNew = !isDeepStrictEqual(list, this.edits.list);
    [this.edits.list, this.edits.isUnsaved] = [list, isUnsaved];
    this.showTitle();
    if (isNew && this.preview?.frame.isDestroyed() === false) void this.preview.slot.preview(list);
  }

  markSaved(list: readonly Edit[]): void {
    if (isDeepStrictEqual(list, this.edits.list)) this.setEdits(list, false);
  }

  /** A reload that the user asks for. One that follows a rewrite of the file keeps the edits. */
  async reloadAfterAsking(): Promise<void> {
    if (this.isAsking) return;
    this.isAsking = true;
    const choice = this.edits.isUnsaved ? await this.edits.askBeforeReloading() : 'keep';
    this.isAsking = false;
    if (choice === 'discard') this.send('edits', []);
    if (choice !== 'cancel') await this.slot.reload();
  }

  /** Asks whether to close a window that has work to lose, and tells whether it has closed. */
  async closeAfterAsking(verb: 'Close' | 'Quit'): Promise<boolean> {
    if (this.isAsking) return false;
    this.isAsking = true;
    const mayClose = await this.mayClose(verb);
    this.isAsking = false;
    if (mayClose && !this.frame.isDestroyed()) this.frame.destroy();
    return mayClose;
  }

  private async mayClose(verb: 'Close' | 'Quit'): Promise<boolean> {
    const { saves } = this.slot;
    if (saves.isBusy && !(await confirmClose(this.frame, saves, verb))) return false;
    const choice = this.edits.isUnsaved ? await this.edits.askBeforeClosing(verb) : 'discard';
    if (choice === 'save') this.send('command', 'save-as');
    return choice === 'discard';
  }

  /** The size is saved on resizing too, since a logout or a crash closes no window. */
  private keepSizeIn(settings: SettingsFile): void {
    let pause: NodeJS.Timeout | undefined;
    const keep = (): void => {
      if (this.frame.isDestroyed()) return;
      const { width, height } = this.frame.getNormalBounds();
      settings.change({ windowWidth: width, windowHeight: height });
    };
    this.frame.on('close', keep);
    this.frame.on('resize', () => {
      clearTimeout(pause);
      pause = setTimeout(keep, RESIZE_PAUSE_MS);
    });
  }

  /** A page that dies with no model in it would die again, so that one is left alone. */
  private recover(reason: string): void {
    const { phase } = this.slot.status;
    if (reason === 'clean-exit' || phase === 'empty' || phase === 'failed') return;
    this.isConnected = false;
    this.slot.lose(reason === 'oom' ? 'showing it needs too much memory' : 'its window crashed');
    // Reloading from within the event would take the main process down too.
    setImmediate(() => this.frame.isDestroyed() || this.frame.webContents.reload());
  }

  private showStatus(status: Status): void {
    if (this.frame.isDestroyed()) return;
    this.send('status', status);
    this.showTitle();
    this.frame.setRepresentedFilename(status.phase === 'open' ? status.file.path : '');
  }

  private showTitle(): void {
    const { status } = this.slot;
    const mark = this.edits.isUnsaved ? '• ' : '';
    this.frame.setTitle(
      status.phase === 'empty' ? 'Netloupe' : `${mark}${titleOf(status)} – Netloupe`,
    );
    this.frame.setDocumentEdited(this.edits.isUnsaved);
  }

  private showTextMenu(isEditable: boolean): void {
    const roles = isEditable ? (['cut', 'copy', 'paste'] as const) : (['copy'] as const);
    Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window: this.frame });
  }
}
