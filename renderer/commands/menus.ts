// The pop-up menus whose items depend on the selection.
import { COPY_AS_CODE, type CommandId, type CommandSections } from '$contract/commands';
import type { Selection } from '$contract/document-api';
import type { EditTarget } from '$contract/edits-api';
import { shell } from '../app/bridge';

/** An edit may have made an inner value an output, or the reverse. */
const EDITS: Record<EditTarget['role'], readonly CommandId[]> = {
  input: ['rename', 'set-sizes'],
  output: ['rename', 'add-output', 'remove-output'],
  inner: ['rename', 'add-output', 'remove-output'],
};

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
  const { editTarget } = selection;
  const copyAs = { label: 'Copy As', sections: otherFormsOf(selection) };
  return [
    ['copy-name', 'copy-path', copyAs],
    editTarget ? EDITS[editTarget.role] : [],
    ...commands,
  ];
}

/** The context menu of a name that is not the selection. */
export function showNameMenu(name: string, position?: { x: number; y: number }): void {
  shell.showMenu([[{ label: 'Copy Name', text: name }]], position);
}
