import type { HighlightQuery } from './document-api';
import type { Edit, EditedKind } from './edits-api';
import type { ElementRef } from './element';
import type { MeasureId } from './measures-api';
import type { ColourScheme } from './picture/palette';
import type { Rectangle } from './picture/picture';
import type { View } from './picture/view';
import type { Slice, TensorRef } from './weights-api';

/** The kinds of file that the app writes, by extension. */
export const FILE_KINDS = {
  npy: 'NumPy array',
  csv: 'CSV table',
  svg: 'SVG picture',
  png: 'PNG picture',
  onnx: 'ONNX model',
  mlmodel: 'Core ML model',
  mlpackage: 'Core ML package',
  h: 'C++ header',
} as const;

export interface PictureRequest {
  readonly what: 'picture';
  readonly kind: 'svg' | 'png';
  readonly view: View;
  readonly colouring?: MeasureId;
  readonly scheme: ColourScheme;
  /** The area to save; by default all of the view. */
  readonly crop?: Rectangle;
  /** A PNG's pixels to one of the picture's. */
  readonly scale?: number;
  readonly isTransparent?: boolean;
  /** Margins bring the picture to a slide's 16:9. */
  readonly fitsSlide?: boolean;
  /** To fill the slide better, the picture may turn to the other direction and be cut into strips. */
  readonly mayRearrange?: boolean;
}

export type CutRequest =
  /** Operations, groups and graphs, with what lies within `margin` steps of them. */
  | { readonly elements: readonly ElementRef[]; readonly margin: number }
  /** Names or structure paths of values. None stands for the model's own inputs, or outputs. */
  | { readonly from: readonly string[]; readonly to: readonly string[] };

export const OPSETS = { lowest: 13, usual: 17, highest: 21 } as const;

export interface ConversionChoices {
  readonly opset: number;
  /** The height and width of images are left open, even where the model declares them. */
  readonly anySize: boolean;
}

/** A request to write something of a model to a file of its `kind`. */
export type Saving =
  | PictureRequest
  | { readonly what: 'changes'; readonly kind: 'csv' }
  | {
      readonly what: 'cut';
      readonly kind: 'onnx';
      readonly request: CutRequest;
      readonly isAnonymous: boolean;
      /** What the context's run gave the part goes to `NAME.inputs.npz`. */
      readonly withInputs?: boolean;
    }
  | ({ readonly what: 'conversion'; readonly kind: 'onnx' } & ConversionChoices)
  | { readonly what: 'edited'; readonly kind: EditedKind; readonly edits: readonly Edit[] }
  | { readonly what: 'listing'; readonly kind: 'csv'; readonly highlightQuery: HighlightQuery }
  | { readonly what: 'header'; readonly kind: 'h' }
  | {
      readonly what: 'tensor';
      readonly kind: 'npy' | 'csv';
      readonly tensor: TensorRef;
      readonly slice: Slice;
    };
