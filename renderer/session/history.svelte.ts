import type { ZoomTransform } from 'd3';
import { THE_MODEL, type ElementRef } from '$contract/element';
import type { View } from '$contract/picture/view';
import type { Selection } from '$contract/document-api';
import type { RemoteDocument } from '../app/bridge';
import type { Stage } from '../canvas/stage.svelte';

const MAX_ENTRIES = 200;

/** The path still holds after the file is read again; the view and the camera may not. */
interface HistoryEntry {
  readonly path: string;
  readonly document: RemoteDocument;
  readonly view: View;
  readonly transform: ZoomTransform;
}

interface Host {
  readonly document: RemoteDocument;
  readonly selection: Selection;
  readonly stage: Stage;
  select(element: ElementRef, options?: { reveal: boolean }): Promise<void>;
}

/** The places that jumps have left, for Back and Forward. */
export class History {
  private back = $state.raw<readonly HistoryEntry[]>([]);
  private forward = $state.raw<readonly HistoryEntry[]>([]);
  /** Where a step is still on its way to. */
  private destination: HistoryEntry | undefined;

  constructor(private readonly session: Host) {}

  canGo(direction: 'back' | 'forward'): boolean {
    return this[direction].length > 0;
  }

  /** Call this before a jump. */
  remember(): void {
    this.back = [...this.back, this.here].slice(-MAX_ENTRIES);
    this.forward = [];
  }

  async go(direction: 'back' | 'forward'): Promise<void> {
    const opposite = direction === 'back' ? 'forward' : 'back';
    const place = this[direction].at(-1);
    if (!place) return;
    this[direction] = this[direction].slice(0, -1);
    this[opposite] = [...this[opposite], this.here];

    this.destination = place;
    await this.returnTo(place).finally(() => {
      if (this.destination === place) this.destination = undefined;
    });
  }

  private get here(): HistoryEntry {
    const { selection, document, stage } = this.session;
    const { view, camera } = stage;
    return (
      this.destination ?? { path: selection.path, document, view, transform: camera.transform }
    );
  }

  private async returnTo(place: HistoryEntry): Promise<void> {
    const { session } = this;
    const { document, stage } = session;
    const match = place.path === '' ? null : await document.model.resolvePath(place.path);
    const element = match?.hits[0]?.element ?? THE_MODEL;
    if (place.document !== document) return session.select(element, { reveal: true });

    if (place.view !== stage.wantedView) await stage.show(place.view);
    if (place !== this.destination || place.view !== stage.wantedView) return;
    stage.camera.glideTo(place.transform);
    await session.select(element);
  }
}
