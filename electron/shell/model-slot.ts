import type { Notice } from '../contract/document-api';
import type { Edit } from '../contract/edits-api';
import { reloadFailure, titleOf } from '../contract/shell-api';
import type { OpenFiles, ApiResponse, DocumentId, Status, RequestId } from '../contract/shell-api';
import { asSentence } from '../contract/wording';
import type { Opened, OpenResult, Task, OpenRequest } from '../document/worker/protocol';
import { hostFor, warmHostLater, type DocumentHost } from './document-host';
import { entryWithin, fileEntry } from './file-entry';
import { Saves } from './saves';
import { watchRewrites } from './watch-rewrites';

interface Listener {
  onStatus(status: Status): void;
  onNotice(notice: Notice): void;
  onProgress(requestId: RequestId, fraction: number): void;
}

/** The place for one model in a window: loads it, keeps it up to date and lets it go. */
export class ModelSlot {
  status: Status = { phase: 'empty' };
  readonly saves = new Saves();
  /** The edits that it shows the result of, if it is a preview. */
  previewed: readonly Edit[] | undefined;

  /** During a reload there are two, until the page has carried its place over to the new one. */
  private readonly hosts = new Map<DocumentId, DocumentHost>();
  private reading: DocumentHost | undefined;
  private stopWatching: (() => void) | undefined;
  private series: readonly string[] = [];
  private wantedInSeries = 0;
  /** Counts the requests for another reading, of which only the latest is carried out. */
  private latestRequest = 0;
  /** The error of a save that a reload waited for. The reload's notices cover it, so it is repeated. */
  private saveError: string | undefined;

  constructor(private readonly listener: Listener) {}

  /** The path of the file that is open, being opened or was refused. */
  get path(): string | undefined {
    return this.status.phase === 'empty' ? undefined : this.status.file.path;
  }

  /** The path of the model that it is compared with. */
  get earlier(): string | undefined {
    return this.status.phase === 'empty' ? undefined : this.status.earlier?.path;
  }

  /** Gives the model's own path, or nothing if it was refused or the load was cancelled. */
  async load({ target, earlier, edits }: OpenRequest): Promise<string | undefined> {
    if (this.saves.isBusy && !(await this.waitForSaves())) return undefined;
    this.release();
    this.previewed = edits;
    const openFiles = this.openFilesOf(target, earlier);
    const showProgress = (fraction: number): void =>
      this.set({ phase: 'loading', ...openFiles, fraction });
    showProgress(0);

    const { host, opening } = await this.read(target, showProgress);
    if (opening?.type === 'failed') this.fail(opening.reason, opening.choices);
    if (opening?.type !== 'opened') return undefined;
    this.show(host, opening);
    return opening.path;
  }

  async reload(): Promise<void> {
    if (this.status.phase !== 'open') return;
    const { path, name } = this.status.file;
    const reason = await this.turnTo(path, `Reloading ${name}…`);
    if (reason) this.listener.onNotice(reloadFailure(name, reason));
  }

  /** Shows the result of other edits, and keeps the view. */
  async preview(edits: readonly Edit[]): Promise<void> {
    const { status, path: target } = this;
    if (target === undefined || !this.previewed) return;
    this.previewed = edits;
    await (status.phase === 'open' ? this.reload() : this.load({ target, earlier: target, edits }));
  }

  /** Counts from the dump last asked for, so that a slow or a broken one can be stepped over. */
  async stepInSeries(step: number): Promise<void> {
    const target = this.series[this.wantedInSeries + step];
    if (this.status.phase !== 'open' || !target) return;
    this.wantedInSeries += step;
    const { name } = fileEntry(target);
    const reason = await this.turnTo(target, `Reading ${name}…`);
    if (reason)
      this.listener.onNotice({ text: `Cannot open ${name}: ${reason}.`, tone: 'warning' });
  }

  fail(reason: string, choices: readonly string[] = []): void {
    if (this.status.phase === 'empty') return;
    this.release();
    const { file, earlier } = this.status;
    const entries = choices.map((choice) => entryWithin(file.path, choice));
    this.set({ phase: 'failed', file, earlier, reason, choices: entries });
  }

  /** The model was open, and what held or showed it has died. */
  lose(reason: string): void {
    if (this.status.phase !== 'open') return this.fail(reason);
    this.release();
    const { file, earlier } = this.status;
    this.set({ phase: 'failed', file, earlier, reason, choices: [], wasOpen: true });
  }

  empty(): void {
    this.release();
    this.set({ phase: 'empty' });
  }

  async ask(id: DocumentId, task: Task): Promise<ApiResponse> {
    const onProgress = (fraction: number): void =>
      this.listener.onProgress(task.requestId, fraction);
    return this.hosts.get(id)?.ask(task, onProgress) ?? { kind: 'stale' };
  }

  cancel(requestId: RequestId): void {
    for (const host of this.hosts.values()) host.cancel(requestId);
  }

  /** The page has turned to this document. A save that began during the reading needs the old one. */
  async confirmShown(document: DocumentId): Promise<void> {
    if (this.saveError)
      this.listener.onNotice({ text: asSentence(this.saveError), tone: 'warning' });
    this.saveError = undefined;
    await this.saves.settled();
    this.releaseBefore(document);
  }

  release(): void {
    this.latestRequest++;
    this.reading?.close();
    this.reading = undefined;
    this.stopWatching?.();
    this.releaseBefore(Infinity);
  }

  private releaseBefore(latest: DocumentId): void {
    for (const [id, host] of this.hosts) {
      if (id >= latest) continue;
      host.close();
      this.hosts.delete(id);
    }
  }

  /** Waits for saves; false if the slot was released or asked for something else meanwhile. */
  private async waitForSaves(): Promise<boolean> {
    const request = ++this.latestRequest;
    this.listener.onNotice({ text: 'Waiting until the file is saved…', tone: 'plain' });
    this.saveError = await this.saves.settled();
    return request === this.latestRequest;
  }

  /** The model that shows stays until the new one is read. If that fails, this gives the cause. */
  private async turnTo(target: string, text: string): Promise<string | undefined> {
    if (this.saves.isBusy && !(await this.waitForSaves())) return undefined;
    this.listener.onNotice({ text, tone: 'plain' });
    const { host, opening } = await this.read(target, () => {});
    if (opening?.type === 'opened') this.show(host, opening);
    return opening?.type === 'failed' ? opening.reason : undefined;
  }

  /** There is no `opening` if something else was asked for meanwhile. */
  private async read(
    target: string,
    onProgress: (fraction: number) => void,
  ): Promise<{ host: DocumentHost; opening?: OpenResult }> {
    this.reading?.close();
    const host = (this.reading = hostFor({ target, earlier: this.earlier, edits: this.previewed }));
    host.onProgress = (fraction) => {
      if (this.reading === host) onProgress(fraction);
    };
    const opening = await host.opening;
    warmHostLater();
    if (this.reading !== host) return { host };
    this.reading = undefined;
    if (opening.type === 'failed') {
      host.close();
      this.saveError = undefined;
    }
    return { host, opening };
  }

  private show(host: DocumentHost, { path, files, readSince, series }: Opened): void {
    const openFiles = this.openFilesOf(path, this.earlier);
    this.hosts.set(host.id, host);
    this.stopWatching?.();
    this.stopWatching = watchRewrites(files, readSince, () => void this.reload());
    host.onDeath = (reason) => {
      this.hosts.delete(host.id);
      if (this.hosts.size === 0) this.lose(reason);
      else this.listener.onNotice(reloadFailure(titleOf(openFiles), reason));
    };
    const index = series.indexOf(path);
    [this.series, this.wantedInSeries] = [series, index];
    const place = index >= 0 ? { index, count: series.length } : undefined;
    this.set({ phase: 'open', document: host.id, ...openFiles, place });
  }

  private openFilesOf(target: string, earlier: string | undefined): OpenFiles {
    return {
      file: fileEntry(target),
      earlier: earlier === undefined ? undefined : fileEntry(earlier),
      isPreview: this.previewed !== undefined,
    };
  }

  private set(status: Status): void {
    this.status = status;
    this.listener.onStatus(status);
  }
}
