import type { Attached, Attachment } from '$contract/document-api';
import type { Aggregation, MeasureId } from '$contract/measures-api';
import type { OverlayFacts } from '$contract/overlays-api';
import { asSentence } from '$contract/wording';
import type { RemoteDocument } from '../app/bridge';
import { notices } from '../app/notices.svelte';
import { Work } from '../app/work.svelte';
import type { Session } from './session.svelte';

/** The files that say something about the model: debug handles, overlays, supported operators. */
export class Attachments {
  overlays = $state.raw<readonly OverlayFacts[]>([]);
  readonly loading = new Work<Attached | null>();

  private all: readonly Attachment[] = [];

  constructor(private readonly session: Session) {}

  /** False for a dropped file that is none of those. */
  async add(attachment: Attachment, colouring?: MeasureId): Promise<boolean> {
    const { session, loading } = this;
    const attached = await loading.follow(session.document.attach(attachment));
    if (loading.state.phase === 'failed') notices.warn(asSentence(loading.state.cause));
    if (!attached) return attached !== null;

    this.all = [...this.all.filter(({ file }) => file !== attachment.file), attachment];
    // An overlay's tab says the same.
    if (attached.isOverlay) session.answerTab = 'Overlay';
    else notices.show(attached);
    await Promise.all([
      this.catchUp(),
      session.stage.colourBy(colouring ?? attached.measure ?? session.stage.colouring),
    ]);
    const bearsOnChecks = !attached.isOverlay && !session.isComparison;
    await (bearsOnChecks ? session.analysis.check() : session.refreshDetails());
    return true;
  }

  /** Reads a table again, with this in place of what was guessed of one of its columns. */
  async aggregate({ file }: OverlayFacts, title: string, aggregation: Aggregation): Promise<void> {
    const earlier = this.all.find((each) => each.file === file)?.aggregations;
    const aggregations = { ...earlier, [title]: aggregation };
    await this.add({ file, kind: 'overlay', aggregations }, this.session.stage.colouring);
  }

  async remove({ file, measures }: OverlayFacts): Promise<void> {
    const { session } = this;
    this.all = this.all.filter((each) => each.file !== file);
    await session.document.overlays.remove(file);
    if (measures.some(({ id }) => id === session.stage.colouring))
      session.stage.colouring = undefined;
    await Promise.all([this.catchUp(), session.refresh()]);
  }

  /** Gives them to another reading of the file. One that has gone is no reason to refuse that. */
  async giveTo(document: RemoteDocument): Promise<void> {
    for (const attachment of this.all) await document.attach(attachment).catch(() => {});
  }

  async catchUp(): Promise<void> {
    const { session } = this;
    this.overlays = await session.document.overlays.list();
    if (this.overlays.length === 0 && session.answerTab === 'Overlay')
      session.answerTab = undefined;
    await session.analysis.listMeasures();
  }
}
