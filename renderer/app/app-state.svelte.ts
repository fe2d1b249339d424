import { DEFAULT_SETTINGS, type Settings } from '$contract/settings';
import { reloadFailure } from '$contract/shell-api';
import type { DocumentId, PlaceInSeries, Status, SharedState } from '$contract/shell-api';
import { messageOf } from '$contract/wording';
import { Session } from '../session/session.svelte';
import { appearance } from './appearance.svelte';
import { StaleError, listen, remoteDocument, shell } from './bridge';
import { notices } from './notices.svelte';
import { SidePanels } from './side-panels.svelte';

/** The window's state, as the main process reports it. */
export class AppState {
  status = $state.raw<Status>({ phase: 'empty' });
  sharedState = $state.raw<SharedState>({
    settings: DEFAULT_SETTINGS,
    recentFiles: [],
    samples: [],
  });
  session = $state.raw<Session>();
  /** The welcome screen was up when the present load began. */
  wasEmpty = $state(false);

  readonly panels = new SidePanels(this);

  /** One reload at a time, since each carries over from the one before. */
  private opening: Promise<void> = Promise.resolve();
  private pathToSelect: string | undefined;

  /** Resolves once the main process has said what this window holds. */
  static connect(): Promise<AppState> {
    const app = new AppState();
    return new Promise((resolve) => {
      listen('sharedState', (sharedState) => {
        app.sharedState = sharedState;
        appearance.theme = sharedState.settings.theme;
      });
      listen('status', (status) => {
        app.setStatus(status);
        resolve(app);
      });
      listen('select', (path) => app.selectWhenOpen(path));
      listen('attach', (attachment) => void app.session?.attachments.add(attachment));
      listen('arrays', ({ file, role }) => void app.session?.running.load(file, role));
      listen('edits', (list) => app.session?.edits.adopt(list));
      listen('notice', (notice) => notices.show(notice));
      shell.connect();
    });
  }

  get settings(): Settings {
    return this.sharedState.settings;
  }

  get isPreview(): boolean {
    return this.status.phase !== 'empty' && this.status.isPreview === true;
  }

  get placeInSeries(): PlaceInSeries | undefined {
    return this.status.phase === 'open' ? this.status.place : undefined;
  }

  /** The root element's `data-state`, which outside tools wait on. */
  get dataState(): 'empty' | 'loading' | 'ready' | 'error' {
    if (this.status.phase === 'empty') return 'empty';
    if (this.status.phase === 'failed') return 'error';
    return this.session?.stage.isSettled ? 'ready' : 'loading';
  }

  changeSettings(change: Partial<Settings>): void {
    this.sharedState = { ...this.sharedState, settings: { ...this.settings, ...change } };
    shell.changeSettings(change);
  }

  /** A file that says something about the open model goes to that, and any other file is opened. */
  async takeDropped(files: readonly string[]): Promise<void> {
    const { session } = this;
    const models: string[] = [];
    for (const file of files) {
      const isAttached =
        (await session?.running.takeDropped(file)) || (await session?.attachments.add({ file }));
      if (!isAttached) models.push(file);
    }
    if (models.length > 0) shell.openTogether(models);
  }

  private setStatus(status: Status): void {
    this.status = status;
    if (status.phase === 'empty' || status.phase === 'failed') {
      this.wasEmpty = status.phase === 'empty';
      this.pathToSelect = undefined;
    }
    if (status.phase === 'open') this.opening = this.opening.then(() => this.show(status.document));
    else this.session = undefined;
  }

  private async show(id: DocumentId): Promise<void> {
    try {
      if (this.session) await this.session.carryOver(remoteDocument(id));
      else this.session = await Session.open(remoteDocument(id));
      shell.reportShown(id);
      this.selectWhenOpen(this.pathToSelect);
    } catch (error) {
      if (error instanceof StaleError) return;
      const reason = `drawing it failed (${messageOf(error)})`;
      if (this.session) notices.show(reloadFailure(this.session.overview.name, reason));
      else shell.reportFailure(reason);
    }
  }

  private selectWhenOpen(path: string | undefined): void {
    this.pathToSelect = this.session ? undefined : path;
    const { session } = this;
    if (path === undefined || !session) return;
    void session.goToPath(path).then((isPath) => {
      if (!isPath) notices.warn(`${session.overview.name} has nothing at “${path}”.`);
    });
  }
}
