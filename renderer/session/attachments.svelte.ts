import type { Attached, Attachment } from '$contract/attachments-api';
import type { Aggregation, MeasureId } from '$contract/measures-api';
import type { OverlayFacts } from '$contract/attachments-api';
import { asSentence } from '$contract/wording';
import type { RemoteDocument } from '../app/bridge';
import { notices } from '../app/notices.svelte';
import { Work } from '../app/work.svelte';
import type { Stage } from '../canvas/stage.svelte';
import type { Analyses, AnalysisHost } from './analysis.svelte';

interface Host extends AnalysisHost {
  readonly stage: Stage;
  readonly analyses: Analyses;
  readonly isComparison: boolean;
  analysisTab: string | undefined;
}

/** The files that say something about the model: debug handles, overlays, supported operators. */
export class Attachments {
  overlays = $state.raw<readonly OverlayFacts[]>([]);
  readonly loading = new Work<Attached | null>();

  private all: readonly Attachment[] = [];
  private handles: Attachment | undefined;
  private latestVersion = 0;

  constructor(private readonly host: Host) {}

  /** Attaches a file; false for a dropped one that is of no known kind. */
  async add(given: Attachment, colouring?: MeasureId): Promise<boolean> {
    const { host, loading } = this;
    const attachment = { ...given, handles: this.handles, version: ++this.latestVersion };
    const attached = await loading.follow(host.document.attachments.load(attachment));
    if (loading.state.phase === 'failed') notices.warn(asSentence(loading.state.reason));
    if (!attached) return attached !== null;

    // An overlay's tab says the same.
    if (attached.kind === 'overlay') host.analysisTab = 'Overlay';
    else notices.show(attached);
    if (attached.kind === 'handles') this.handles = attachment;
    const isList = attached.kind === 'supported';
    const isSameFile = ({ file }: Attachment): boolean => file === attachment.file;
    const others = this.all.filter((each) => !isList || each !== host.analyses.supported);
    // An overlay that is loaded again keeps its place.
    const place = attached.kind === 'overlay' ? others.findIndex(isSameFile) : -1;
    const all =
      place < 0
        ? [...others.filter((each) => !isSameFile(each)), attachment]
        : others.with(place, attachment);
    if (isList) host.analyses.supported = attachment;
    host.stage.colouring = colouring ?? attached.measure ?? host.stage.colouring;
    await Promise.all([this.use(all), isList && !host.isComparison && host.analyses.check()]);
    if (attached.measure) await host.stage.turnToWorst();
    return true;
  }

  /** Reads a table again, with this in place of what was guessed of one of its columns. */
  async aggregate({ file }: OverlayFacts, title: string, aggregation: Aggregation): Promise<void> {
    const earlier = this.all.find((each) => each.file === file)?.aggregations;
    const aggregations = { ...earlier, [title]: aggregation };
    await this.add({ file, kind: 'overlay', aggregations }, this.host.stage.colouring);
  }

  async remove({ file, measures }: OverlayFacts): Promise<void> {
    const { stage } = this.host;
    if (measures.some(({ id }) => id === stage.colouring)) void stage.colourBy(undefined);
    await this.use(this.all.filter((each) => each.file !== file));
  }

  /** Gives those that it can load to another reading of the file. */
  async giveTo(document: RemoteDocument): Promise<void> {
    const loads = this.all.map((each) => document.attachments.load(each).catch(() => null));
    const loaded = await Promise.all(loads);
    document.context = { attachments: this.all.filter((_, index) => loaded[index]) };
  }

  /** Takes on those that `giveTo` gave to what is now the host's document. */
  adopt(): Promise<void> {
    const { analyses, document } = this.host;
    const { attachments = [] } = document.context;
    analyses.supported = attachments.find((each) => each === analyses.supported);
    return this.use(attachments);
  }

  private async use(attachments: readonly Attachment[]): Promise<void> {
    const { host } = this;
    const { document } = host;
    this.all = attachments;
    document.context = { ...document.context, attachments };
    const [overlays] = await Promise.all([
      document.attachments.overlays(),
      host.catchUp('attachments'),
    ]);
    if (attachments !== this.all) return;
    this.overlays = overlays;
    if (overlays.length === 0 && host.analysisTab === 'Overlay') host.analysisTab = undefined;
  }
}
