import type { DocumentApi, Notice } from '../contract/document-api';
import { reloadFailure, type Answer, type DocumentId, type Status } from '../contract/shell-api';
import type { Opened, Opening } from '../document/protocol';
import { takeHost, warmHostLater, type DocumentHost } from './document-host';
import { fileEntry } from './file-entry';
import { watchRewrites } from './watch-rewrites';

interface Listener {
  onStatus(status: Status): void;
  onNotice(notice: Notice): void;
}

/** The place for one model in a window: loads it, keeps it up to date and lets it go. */
export class ModelSlot {
  status: Status = { phase: 'empty' };

  /** During a reload there are two, until the page has carried its place over to the new one. */
  private readonly hosts = new Map<DocumentId, DocumentHost>();
  private reading: DocumentHost | undefined;
  private stopWatching: (() => void) | undefined;

  constructor(private readonly listener: Listener) {}

  /** The path of the file that is open, being opened or was refused. */
  get path(): string | undefined {
    return this.status.phase === 'empty' ? undefined : this.status.file.path;
  }

  /** Gives the model's own path, or nothing if it was refused or the load was cancelled. */
  async load(target: string): Promise<string | undefined> {
    this.release();
    const file = fileEntry(target);
    const showProgress = (fraction: number): void => this.set({ phase: 'loading', file, fraction });
    showProgress(0);

    const { host, opening } = await this.read(target, showProgress);
    if (opening?.type === 'refused') this.fail(opening.cause, opening.choices);
    if (opening?.type !== 'opened') return undefined;
    this.show(host, opening);
    return opening.path;
  }

  /** The model that shows stays until the new one is read, and for good if that fails. */
  async reload(): Promise<void> {
    if (this.status.phase !== 'open') return;
    const { path, name } = this.status.file;
    this.listener.onNotice({ text: `Reloading ${name}…`, tone: 'plain' });
    const { host, opening } = await this.read(path, () => {});
    if (opening?.type === 'opened') this.show(host, opening);
    if (opening?.type === 'refused') this.listener.onNotice(reloadFailure(name, opening.cause));
  }

  fail(cause: string, choices: readonly string[] = []): void {
    if (this.status.phase === 'empty') return;
    this.release();
    this.set({ phase: 'failed', file: this.status.file, cause, choices: choices.map(fileEntry) });
  }

  empty(): void {
    this.release();
    this.set({ phase: 'empty' });
  }

  async ask(id: DocumentId, method: keyof DocumentApi, args: readonly unknown[]): Promise<Answer> {
    return this.hosts.get(id)?.ask(method, args) ?? { kind: 'stale' };
  }

  releaseBefore(latest: DocumentId): void {
    for (const [id, host] of this.hosts) {
      if (id >= latest) continue;
      host.close();
      this.hosts.delete(id);
    }
  }

  release(): void {
    this.reading?.close();
    this.reading = undefined;
    this.stopWatching?.();
    this.releaseBefore(Infinity);
  }

  /** There is no `opening` if something else was asked for meanwhile. */
  private async read(
    target: string,
    onProgress: (fraction: number) => void,
  ): Promise<{ host: DocumentHost; opening?: Opening }> {
    this.reading?.close();
    const host = (this.reading = takeHost());
    const opening = await host.open(target, (fraction) => {
      if (this.reading === host) onProgress(fraction);
    });
    warmHostLater();
    if (this.reading !== host) return { host };
    this.reading = undefined;
    if (opening.type === 'refused') host.close();
    return { host, opening };
  }

  private show(host: DocumentHost, { path, files, readSince }: Opened): void {
    const file = fileEntry(path);
    this.hosts.set(host.id, host);
    this.stopWatching?.();
    this.stopWatching = watchRewrites(files, readSince, () => void this.reload());
    host.onDeath = (cause) => {
      this.hosts.delete(host.id);
      if (this.hosts.size === 0) this.fail(cause);
      else this.listener.onNotice(reloadFailure(file.name, cause));
    };
    this.set({ phase: 'open', document: host.id, file });
  }

  private set(status: Status): void {
    this.status = status;
    this.listener.onStatus(status);
  }
}
