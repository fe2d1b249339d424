import { DEFAULT_SETTINGS, type Settings } from '$contract/settings';
import type { DocumentId, FileEntry, Status, Surroundings } from '$contract/shell-api';
import { Session } from '../session/session.svelte';
import { appearance } from './appearance.svelte';
import { listen, remoteDocument, shell } from './bridge';
import { messageOf, notices } from './notices.svelte';

const ADOPTION_TIMEOUT_MS = 500;

/** What the window shows, as the main process tells it. */
export class AppState {
  status = $state.raw<Status>({ phase: 'empty' });
  surroundings = $state.raw<Surroundings>({
    settings: DEFAULT_SETTINGS,
    recentFiles: [],
    samples: [],
  });
  session = $state.raw<Session>();

  private opening: Promise<void> = Promise.resolve();

  /** Resolves once the main process has said what this window holds. */
  static connect(): Promise<AppState> {
    const app = new AppState();
    return new Promise((resolve) => {
      listen('surroundings', (surroundings) => {
        app.surroundings = surroundings;
        appearance.theme = surroundings.settings.theme;
      });
      listen('status', (status) => {
        app.follow(status);
        resolve(app);
      });
      listen('select', (path) => void app.opening.then(() => app.session?.goToPath(path)));
      listen('notice', (notice) => notices.show(notice));
      shell.connect();
    });
  }

  get settings(): Settings {
    return this.surroundings.settings;
  }

  /** The root element's `data-state`, which outside tools wait on. */
  get state(): 'empty' | 'loading' | 'ready' | 'error' {
    if (this.status.phase === 'empty') return 'empty';
    if (this.status.phase === 'failed') return 'error';
    return this.session?.stage.isSettled ? 'ready' : 'loading';
  }

  changeSettings(change: Partial<Settings>): void {
    this.surroundings = { ...this.surroundings, settings: { ...this.settings, ...change } };
    shell.changeSettings(change);
  }

  private follow(status: Status): void {
    this.status = status;
    if (status.phase === 'open') {
      // One reload at a time, since each carries over from the one before.
      this.opening = this.opening.then(() => this.take(status.document, status.file));
    } else {
      this.opening = Promise.resolve();
      this.session = undefined;
    }
  }

  private async take(id: DocumentId, file: FileEntry): Promise<void> {
    try {
      if (this.session) await this.session.carryOver(remoteDocument(id));
      else this.session = await Session.open(remoteDocument(id));
      requestIdleCallback(() => shell.adopt(id), { timeout: ADOPTION_TIMEOUT_MS });
    } catch (error) {
      const cause = `drawing it failed (${messageOf(error)})`;
      this.status = { phase: 'failed', file, cause, choices: [] };
      this.session = undefined;
    }
  }
}
