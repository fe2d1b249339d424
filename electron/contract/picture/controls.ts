import { CONTROL, FRAME } from './metrics';
import { Fold, boundsOf, type Picture, type Rectangle, type Stack } from './picture';
import { withMember, withUnrolled, type View } from './view';

export type ControlKind = 'previous' | 'next' | 'unroll' | 'roll-up';

/** A button in the header of an open stack. */
export interface Control {
  readonly kind: ControlKind;
  /** The control's name in a tooltip or a menu. */
  readonly label: string;
  readonly bounds: Rectangle;
  apply(view: View): View;
}

const LABELS: Record<ControlKind, string> = {
  previous: 'Previous member',
  next: 'Next member',
  unroll: 'Show all members',
  'roll-up': 'Show one member',
};

/** The room that a stack's controls take at the right end of its header. */
export function controlsWidth({ isUnrolled, labelWidth }: Stack): number {
  const stepper = isUnrolled ? 0 : 2 * CONTROL.size + labelWidth + CONTROL.gap;
  return stepper + CONTROL.size;
}

/** The buttons of a box, from the left. The stepper goes round from the last member to the first. */
export function controlsOf(picture: Picture, box: number): Control[] {
  const { boxes, stacks, strings } = picture;
  const stack = stacks.get(box);
  if (!stack || boxes.fold[box] !== Fold.open) return [];

  const { count, member, isUnrolled, labelWidth } = stack;
  const key = strings[boxes.foldKey[box]];
  const frame = boundsOf(picture, box);
  const right = frame.x + frame.width - CONTROL.inset;
  const left = right - controlsWidth(stack);
  const y = frame.y + (FRAME.headerHeight - CONTROL.size) / 2 + 1;
  const control = (kind: ControlKind, x: number, apply: Control['apply']): Control => ({
    kind,
    label: LABELS[kind],
    bounds: { x, y, width: CONTROL.size, height: CONTROL.size },
    apply,
  });

  const toggle = control(isUnrolled ? 'roll-up' : 'unroll', right - CONTROL.size, (view) =>
    withUnrolled(view, key, !isUnrolled),
  );
  if (isUnrolled) return [toggle];
  // The view may be some steps ahead of this picture.
  const step = (by: number) => (view: View) =>
    withMember(view, key, ((view.members[key] ?? member) + by + count) % count);
  return [
    control('previous', left, step(-1)),
    control('next', left + CONTROL.size + labelWidth, step(1)),
    toggle,
  ];
}
