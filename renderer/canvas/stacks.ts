// Stepping through the members of an open stack, and unrolling it.
import { controlsOf, type Control, type ControlKind } from '$contract/picture/controls';
import type { Point } from '$contract/picture/curve';
import type { Session } from '../session/session.svelte';
import { anchorOn } from './anchor';

interface StackControl {
  readonly box: number;
  readonly control: Control;
}

/** A control of the innermost open stack around the selection, or else of the picture's first. */
export function controlAtHand(session: Session, ...kinds: ControlKind[]): StackControl | undefined {
  const { scene } = session.stage;
  const around = scene.lineageOf(session.footprint.boxes.at(0) ?? -1);
  for (const box of [...around, ...scene.picture.stacks.keys()]) {
    const control = controlsOf(scene.picture, box).find(({ kind }) => kinds.includes(kind));
    if (control) return { box, control };
  }
  return undefined;
}

/** The button stays under `point`. A selection in the member moves on to its like in the next. */
export async function press(
  session: Session,
  { box, control }: StackControl,
  point?: Point,
): Promise<void> {
  const { stage } = session;
  const before = stage.scene;
  const anchor = point ? { box, point, holdsRight: true } : anchorOn(before, box);
  if (control.kind === 'unroll' || control.kind === 'roll-up') {
    return stage.morphTo(control.apply(stage.wantedView), anchor);
  }

  const selected = session.footprint.boxes.find((each) => before.lineageOf(each).indexOf(box) > 0);
  await stage.show(control.apply(stage.wantedView), anchor);
  const isDrawnAlike = stage.scene.picture.boxes.count === before.picture.boxes.count;
  if (selected !== undefined && isDrawnAlike && !stage.isDrawing)
    await session.select(stage.scene.elementOf(selected));
}
