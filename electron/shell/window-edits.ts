import { dialog, type BrowserWindow } from 'electron';
import type { Edit } from '../contract/edits-api';
import { counted } from '../contract/wording';

export type ReloadChoice = 'keep' | 'discard' | 'cancel';
export type CloseChoice = 'save' | 'discard' | 'cancel';

/** A page's edits as it last reported them. They are kept here, so that they outlive a crash. */
export class WindowEdits {
  list: readonly Edit[] = [];
  isUnsaved = false;

  constructor(private readonly frame: BrowserWindow) {}

  askBeforeClosing(verb: 'Close' | 'Quit'): Promise<CloseChoice> {
    const detail = 'They are lost unless you save a copy of the model.';
    return this.ask(detail, { save: 'Save As…', discard: `Discard and ${verb}`, cancel: 'Cancel' });
  }

  askBeforeReloading(): Promise<ReloadChoice> {
    const detail = 'If you keep them, they are made again on the file as it is now.';
    return this.ask(detail, {
      keep: 'Keep and Reload',
      discard: 'Discard and Reload',
      cancel: 'Cancel',
    });
  }

  /** The first button is the default, and the last one cancels. */
  private async ask<Choice extends string>(
    detail: string,
    buttons: Record<Choice, string>,
  ): Promise<Choice> {
    const choices = Object.keys(buttons) as Choice[];
    const { response } = await dialog.showMessageBox(this.frame, {
      type: 'warning',
      title: 'Netloupe',
      message: `${counted(this.list.length, 'edit is', 'edits are')} not saved.`,
      detail,
      buttons: Object.values(buttons),
      defaultId: 0,
      cancelId: choices.length - 1,
      noLink: true,
    });
    return choices[response];
  }
}
