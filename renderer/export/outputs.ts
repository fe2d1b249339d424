import type { BurnSpelling } from '$contract/outputs-api';
import type { PictureRequest } from '$contract/saving';
import { shell } from '../app/bridge';
import { notices } from '../app/notices.svelte';
import type { Session } from '../session/session.svelte';

/** The model's name without its extension, to suggest for what is made from it. */
export function stemOf({ overview }: Session): string {
  const [, later] = overview.compared ?? [];
  return (later ?? overview.name).replace(/\.\w+$/, '');
}

export function copyPicture(session: Session, request: PictureRequest): Promise<void> {
  return session.produce(session.document.outputs.picture(request), (bytes) => {
    if (request.kind === 'png') shell.copyImage(bytes);
    else shell.copy(new TextDecoder().decode(bytes));
    return 'Copied the picture.';
  });
}

export function copyName(name: string): void {
  shell.copy(name);
  notices.tell('Copied the name.');
}

export function copyCommand(command: string): void {
  shell.copy(command);
  notices.tell('Copied the command. It exits with status 1 if the models differ.');
}

export async function copyNames(lines: Promise<string>): Promise<void> {
  shell.copy(await lines);
  notices.tell('Copied the names.');
}

export function copyRust(session: Session, spelling: BurnSpelling): Promise<void> {
  const pending = session.document.outputs.rust(session.selection.element, spelling);
  return session.produce(pending, ({ signature }) => {
    shell.copy(signature);
    return 'Copied as Rust.';
  });
}
