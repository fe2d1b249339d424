import type { Notice } from '$contract/document-api';

const SHOWN_MS = { plain: 3000, warning: 12_000 };

/** The one passing message that the window shows. */
class Notices {
  current = $state.raw<Notice>();

  private timer: number | undefined;

  show(notice: Notice): void {
    this.current = notice;
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.dismiss(), SHOWN_MS[notice.tone]);
  }

  tell(text: string): void {
    this.show({ text, tone: 'plain' });
  }

  warn(text: string): void {
    this.show({ text, tone: 'warning' });
  }

  dismiss(): void {
    this.current = undefined;
  }
}

export const notices = new Notices();
