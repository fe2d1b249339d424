import type { DocumentApi, Context } from './api';
import type { Attachment } from './attachments-api';
import type { CommandSections, CommandStates, ShellCommandId, WindowCommandId } from './commands';
import type { Notice } from './document-api';
import type { ArraysRole } from './run-api';
import type { Edit } from './edits-api';
import type { Saving } from './saving';
import type { Settings } from './settings';

/** A file as lists show it. */
export interface FileEntry {
  readonly path: string;
  readonly name: string;
  /** The file's folder, or a description of it. */
  readonly note: string;
}

/** Names one reading of a file. A reload gets a new one, so that no stale request is answered. */
export type DocumentId = number;

/** Names one request of a page, for its progress and for cancelling it. */
export type RequestId = number;

export interface ApiRequest {
  readonly document: DocumentId;
  readonly requestId: RequestId;
  readonly context: Context;
  readonly namespace: keyof DocumentApi;
  readonly method: string;
  readonly args: readonly unknown[];
}

/** The main process asks the user where to save, so that no page names a file to write. */
export interface SaveRequest extends Pick<ApiRequest, 'document' | 'requestId' | 'context'> {
  readonly saving: Saving;
  /** The name to suggest, without its extension. */
  readonly name: string;
}

/** Where a file stands among the numbered dumps of one compilation. */
export interface PlaceInSeries {
  readonly index: number;
  readonly count: number;
}

/** The state of a window's model. */
export type Status =
  | { readonly phase: 'empty' }
  | (OpenFiles & { readonly phase: 'loading'; readonly fraction: number })
  | (OpenFiles & {
      readonly phase: 'open';
      readonly document: DocumentId;
      readonly place?: PlaceInSeries;
    })
  | (OpenFiles & {
      readonly phase: 'failed';
      readonly reason: string;
      /** The models that a folder holds, if there were several. */
      readonly choices: readonly FileEntry[];
      /** The model had been read, and was lost afterwards. */
      readonly wasOpen?: boolean;
    });

export interface OpenFiles {
  readonly file: FileEntry;
  /** The model that it is compared with. */
  readonly earlier?: FileEntry;
  /** The comparison is of a model and what edits make of it. */
  readonly isPreview?: boolean;
}

export function titleOf({ file, earlier, isPreview }: OpenFiles): string {
  if (isPreview) return `${file.name} → edited`;
  return earlier ? `${earlier.name} → ${file.name}` : file.name;
}

export function reloadFailure(name: string, reason: string): Notice {
  const text = `Cannot reload ${name}: ${reason}. This is the model as it was before.`;
  return { text, tone: 'warning' };
}

/** The state that all windows share. */
export interface SharedState {
  readonly settings: Settings;
  readonly recentFiles: readonly FileEntry[];
  readonly samples: readonly FileEntry[];
}

/** The calls from a window to the main process. */
export interface ShellApi {
  /** The page listens now: send it the state of things. */
  connect(): void;
  open(paths: readonly string[]): void;
  /** Two models of one format are compared, and any other files are opened. */
  openTogether(paths: readonly string[]): void;
  cancelLoad(): void;
  cancel(requestId: RequestId): void;
  /** The page shows this document now, and needs no earlier one. */
  reportShown(document: DocumentId): void;
  /** The page cannot show the model at all. */
  reportFailure(reason: string): void;
  run(command: ShellCommandId): void;
  reportEdits(edits: readonly Edit[], isUnsaved: boolean): void;
  reportCommands(states: CommandStates): void;
  showMenu(sections: CommandSections, position?: { x: number; y: number }): void;
  changeSettings(change: Partial<Settings>): void;
  copy(text: string): void;
  copyImage(png: Uint8Array): void;
  openLink(url: string): void;
}

/** The events from the main process to a window. */
export interface ShellEvents {
  status: Status;
  sharedState: SharedState;
  command: WindowCommandId;
  /** A structure path to go to, in any spelling. */
  select: string;
  notice: Notice;
  attach: Attachment;
  /** The edits that were not saved when the page, or its model, was lost. */
  edits: readonly Edit[];
  arrays: { readonly file: string; readonly role: ArraysRole };
  progress: { readonly requestId: RequestId; readonly fraction: number };
}

export type ApiResponse =
  | { readonly kind: 'value'; readonly value: unknown }
  | { readonly kind: 'error'; readonly message: string }
  /** The request's document is gone, or the request was cancelled. */
  | { readonly kind: 'stale' };

export const CHANNELS = {
  shell: 'shell',
  document: 'document',
  save: 'save',
  event: 'event',
} as const;

/** All that the preload script lets the page reach. */
export interface Bridge {
  tell(method: keyof ShellApi, args: readonly unknown[]): void;
  ask(apiRequest: ApiRequest): Promise<ApiResponse>;
  /** Saves a file, and answers with the name that was written. */
  save(request: SaveRequest): Promise<ApiResponse>;
  readonly listen: <Name extends keyof ShellEvents>(
    name: Name,
    listener: (payload: ShellEvents[Name]) => void,
  ) => void;
  /** The path of a dropped `File`; empty if it is not on the disk. */
  readonly pathOf: (file: unknown) => string;
}

export const BRIDGE_NAME = 'netloupe';
