const LONGEST = 200;

/** The places that jumps have left, for Back and Forward. */
export class History<Place> {
  private behind = $state.raw<readonly Place[]>([]);
  private ahead = $state.raw<readonly Place[]>([]);

  get canGoBack(): boolean {
    return this.behind.length > 0;
  }

  get canGoForward(): boolean {
    return this.ahead.length > 0;
  }

  leave(here: Place): void {
    this.behind = [...this.behind, here].slice(-LONGEST);
    this.ahead = [];
  }

  step(direction: 'back' | 'forward', here: Place): Place | undefined {
    const [from, to] =
      direction === 'back' ? (['behind', 'ahead'] as const) : (['ahead', 'behind'] as const);
    const place = this[from].at(-1);
    if (place === undefined) return undefined;
    this[from] = this[from].slice(0, -1);
    this[to] = [...this[to], here];
    return place;
  }
}
