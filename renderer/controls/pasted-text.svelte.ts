const MAX_SHOWN_LENGTH = 500;

/**
 * The content of a one-line text box into which a log may be pasted. The box would join its lines,
 * which tell errors from the rest, so it shows only the start, and the whole is kept here.
 */
export class PastedText {
  shown = $state('');
  private pasted = $state.raw<{ shown: string; whole: string }>();

  get whole(): string {
    return this.pasted?.shown === this.shown ? this.pasted.whole : this.shown;
  }

  /** Takes a paste of several lines in place of the box's content. False for any other. */
  take(event: ClipboardEvent): boolean {
    const whole = event.clipboardData?.getData('text/plain').trim() ?? '';
    if (!whole.includes('\n')) return false;
    event.preventDefault();
    const start = whole.slice(0, MAX_SHOWN_LENGTH).replace(/\s+/g, ' ');
    this.shown = whole.length > MAX_SHOWN_LENGTH ? `${start}…` : start;
    this.pasted = { shown: this.shown, whole };
    return true;
  }
}
