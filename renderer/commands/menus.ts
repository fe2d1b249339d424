// The pop-up menus whose items depend on the selection.
import { COPY_AS_CODE, type CommandSections } from '$contract/commands';
import type { Selection } from '$contract/document-api';
import { shell } from '../app/bridge';

/** The selection in other tools' spellings, and as code. */
function otherFormsOf({ path, spellings }: Selection): CommandSections {
  const foreign = spellings.filter(({ text }) => text !== path);
  return [foreign.map(({ label, text }) => ({ label: `Copy as ${label}`, text })), COPY_AS_CODE];
}

export function copyAsMenu(selection: Selection): CommandSections {
  return [['copy-name', 'copy-path'], ...otherFormsOf(selection)];
}

/** Every context menu starts with the ways to copy what it is about. */
export function contextMenu(selection: Selection, commands: CommandSections): CommandSections {
  const copyAs = { label: 'Copy As', sections: otherFormsOf(selection) };
  return [['copy-name', 'copy-path', copyAs], ...commands];
}

/** The context menu of a name that is not the selection. */
export function showNameMenu(name: string, position?: { x: number; y: number }): void {
  shell.showMenu([[{ label: 'Copy Name', text: name }]], position);
}
