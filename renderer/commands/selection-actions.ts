import type { SelectionCommandId } from '$contract/commands';
import { sameElement } from '$contract/element';
import type { ControlKind } from '$contract/picture/controls';
import { withFocus } from '$contract/picture/view';
import { controlAtHand, press } from '../canvas/stacks';
import { copyName } from '../export/outputs';
import type { Session } from '../session/session.svelte';
import type { Action } from './action';

/** The commands that act on the selection. */
export function selectionActions(session: Session): Record<SelectionCommandId, Action> {
  const { stage, highlights, selection, hasGraph, selectedElements: elements } = session;
  const { element, canFocus = false } = selection;
  const name = selection.crumbs.at(-1)?.label;
  const isOfOperations = hasGraph && (element.kind === 'operation' || canFocus);

  const trace = (kind: 'upstream' | 'downstream', title: string): Action => ({
    isEnabled: isOfOperations || (hasGraph && element.kind === 'value'),
    run: () => highlights.set({ kind, element }, `${title} of ${name}`),
  });
  const stackControl = (...kinds: ControlKind[]): Action => {
    const found = controlAtHand(session, ...kinds);
    return {
      isEnabled: found !== undefined,
      isOn: found?.control.kind === 'roll-up',
      run: () => found && press(session, found),
    };
  };

  return {
    'copy-name': {
      run: () => copyName(element.kind === 'model' ? session.overview.name : selection.name),
    },
    'copy-path': { isEnabled: selection.path !== '', run: () => session.copyPath() },
    'trace-upstream': trace('upstream', 'Upstream'),
    'trace-downstream': trace('downstream', 'Downstream'),
    'trace-between': {
      isEnabled: hasGraph && elements.length === 2,
      run: () =>
        highlights.set({ kind: 'between', from: elements[0], to: element }, 'Between the two'),
    },
    'find-like': {
      isEnabled: isOfOperations,
      run: () =>
        highlights.set({ kind: 'like', elements }, `Like ${elements.length > 1 ? 'these' : name}`),
    },
    'clear-marks': { isEnabled: !highlights.isEmpty, run: () => highlights.clear() },
    'focus-group': {
      isEnabled: canFocus && !sameElement(element, stage.view.focus ?? undefined),
      run: () => stage.show(withFocus(stage.wantedView, element), 'start'),
    },
    'leave-focus': {
      isEnabled: stage.view.focus !== null,
      async run() {
        await stage.show(withFocus(stage.wantedView, null), 'start');
        await session.select(element, { reveal: true });
      },
    },
    'previous-member': stackControl('previous'),
    'next-member': stackControl('next'),
    unroll: stackControl('unroll', 'roll-up'),
  };
}
