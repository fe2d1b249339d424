import type { EditCommandId } from '$contract/commands';
import type { OutputEdit } from '$contract/edits-api';
import { asSentence } from '$contract/wording';
import { notices } from '../app/notices.svelte';
import type { Action } from '../commands/action';
import { stemOf } from '../export/outputs';
import type { Session } from '../session/session.svelte';

export function editActions(session: Session): Record<EditCommandId, Action> {
  const { edits, selection, overview } = session;
  const { editability } = overview;
  const target = selection.editTarget && edits.current(selection.editTarget);

  /** A compiled model offers the edits too, so as to say where they are made. */
  const editing = (isEnabled: boolean, run: () => unknown): Action =>
    editability.kind
      ? { isEnabled, run }
      : {
          isEnabled: isEnabled && editability.isCompiled === true,
          run: () => notices.warn(asSentence(editability.reason)),
        };
  const change = (kind: OutputEdit['kind']): unknown =>
    target && edits.addOrWarn({ kind, name: target.name, function: target.function });

  return {
    rename: editing(
      target !== undefined && target.role !== 'inner',
      () => target && edits.open({ kind: 'rename', name: target.name }),
    ),
    'set-sizes': {
      isEnabled: editability.kind !== undefined && editability.canResize,
      run: () => edits.open({ kind: 'resize' }),
    },
    'add-output': editing(target?.role === 'inner', () => change('add-output')),
    'remove-output': editing(target?.role === 'output', () => change('remove-output')),
    'set-metadata': editing(true, () => edits.open({ kind: 'metadata', key: '' })),
    'undo-edit': { isEnabled: edits.canStep(-1), run: () => edits.step(-1) },
    'redo-edit': { isEnabled: edits.canStep(1), run: () => edits.step(1) },
    'discard-edits': { isEnabled: edits.list.length > 0, run: () => edits.replace([]) },
    'save-as': { isEnabled: edits.canSave, run: () => edits.save(`${stemOf(session)}-edited`) },
  };
}
