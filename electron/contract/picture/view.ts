import type { ElementRef } from '../element';
import { Fold, kindOf, type Picture } from './picture';

export type Direction = 'down' | 'right';

/** The choices that decide what a picture of a model shows. Keys that name no box are ignored. */
export interface View {
  /** The graph at the top of the picture. */
  readonly graph: number;
  /** A group that is drawn alone, in place of that graph. */
  readonly focus: ElementRef | null;
  readonly direction: Direction;
  readonly showsGroups: boolean;
  /** Whether boxes with an inside are open and stacks unrolled, where nothing below says. */
  readonly isAllOpen: boolean;
  /** Boxes that were opened (true) or closed, by their fold key. */
  readonly folds: Readonly<Record<string, boolean>>;
  /** Open stacks that show all their members (true) or one, by their fold key. */
  readonly unrolled: Readonly<Record<string, boolean>>;
  /** Which member that one is, from 0. */
  readonly members: Readonly<Record<string, number>>;
  readonly showsConstants: boolean;
  readonly showsShapeArithmetic: boolean;
  /** Quantize and Dequantize operations are boxes, not badges. */
  readonly showsQuantization: boolean;
  /** Operations that are drawn although their kind is hidden. */
  readonly revealed: readonly number[];
}

export function withFold(view: View, foldKey: string, isOpen: boolean): View {
  return { ...view, folds: { ...view.folds, [foldKey]: isOpen } };
}

/** Expand All, or Collapse All. */
export function withAllFolds(view: View, isAllOpen: boolean): View {
  return { ...view, isAllOpen, folds: {}, unrolled: {} };
}

/** Opens every closed box of the view's picture, but for bundles of inputs and outputs. */
export function withLevelMore(view: View, picture: Picture): View {
  const isBundle = (box: number): boolean => ['input', 'output'].includes(kindOf(picture, box));
  const closed = boxesThatAre(Fold.closed, picture).filter((box) => !isBundle(box));
  return withFolds(view, picture, closed, true);
}

/** Closes every frame of the view's picture that holds no other. */
export function withLevelLess(view: View, picture: Picture): View {
  const frames = boxesThatAre(Fold.open, picture);
  const outer = new Set(frames.map((box) => picture.boxes.parent[box]));
  const innermost = frames.filter((box) => !outer.has(box));
  return withFolds(view, picture, innermost, false);
}

export function withMember(view: View, foldKey: string, member: number): View {
  return { ...view, members: { ...view.members, [foldKey]: member } };
}

export function withUnrolled(view: View, foldKey: string, isUnrolled: boolean): View {
  return { ...view, unrolled: { ...view.unrolled, [foldKey]: isUnrolled } };
}

/** `group` is a selection that `canFocus`, or null for the whole graph again. */
export function withFocus(view: View, group: ElementRef | null): View {
  return { ...view, focus: group, showsGroups: view.showsGroups || group !== null };
}

export function withGroups(view: View, showsGroups: boolean): View {
  return { ...view, showsGroups, focus: showsGroups ? view.focus : null };
}

export function withDirection(view: View, direction: Direction): View {
  return { ...view, direction };
}

export type NoiseSwitch = 'showsConstants' | 'showsShapeArithmetic' | 'showsQuantization';

/** Switching a kind off also hides the operations that were revealed one by one. */
export function withNoise(view: View, noise: NoiseSwitch, isShown: boolean): View {
  return { ...view, [noise]: isShown, revealed: isShown ? view.revealed : [] };
}

function boxesThatAre(fold: Fold, { boxes }: Picture): number[] {
  return [...boxes.fold.keys()].filter((box) => boxes.fold[box] === fold);
}

function withFolds(view: View, picture: Picture, boxes: number[], isOpen: boolean): View {
  const folds = { ...view.folds };
  for (const box of boxes) folds[picture.strings[picture.boxes.foldKey[box]]] = isOpen;
  return { ...view, folds };
}
