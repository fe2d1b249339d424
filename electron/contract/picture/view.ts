/** The choices that decide what a picture of a model shows. */
export interface View {
  /** The graph at the top of the picture. */
  readonly graph: number;
  /** Whether boxes with an inside are open, apart from those in `folds`. */
  readonly isAllOpen: boolean;
  /** Boxes that were opened (true) or closed, by their fold key. */
  readonly folds: Readonly<Record<string, boolean>>;
  readonly showsConstants: boolean;
  readonly showsShapeArithmetic: boolean;
  /** Operations that are drawn although their kind is tucked away. */
  readonly revealed: readonly number[];
}

export function withFold(view: View, foldKey: string, isOpen: boolean): View {
  return { ...view, folds: { ...view.folds, [foldKey]: isOpen } };
}

export function withAllFolds(view: View, isAllOpen: boolean): View {
  return { ...view, isAllOpen, folds: {} };
}
