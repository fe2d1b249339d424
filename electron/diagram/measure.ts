import { controlsWidth } from '../contract/picture/controls';
import { BADGE, CARD, CHEVRON_WIDTH, CONTROL, FONTS } from '../contract/picture/metrics';
import { MARK_RADIUS, PILL, badgeWidth, type Font } from '../contract/picture/metrics';
import { Fold, type Stack } from '../contract/picture/picture';
import { counted } from '../contract/wording';
import { cached } from '../model/memoize';
import { isFullyKnown, type ValueType } from '../model/value-type';
import type { DraftBox, DraftStack, Source } from './draft';
import type { LayoutBox } from './layout/layout';
import { fitText, textWidth } from './text-width';
import { MAX_LABEL_WIDTH, typeLabel } from './type-label';

/** A text as it will be drawn. */
export interface Line {
  readonly text: string;
  readonly width: number;
}

export interface Label extends Line {
  /** The label gives the type of one value, or keeps the place for that. */
  readonly isOfType: boolean;
}

export interface MeasuredBox extends LayoutBox {
  readonly title: string;
  readonly name: string;
  readonly details: string;
  readonly stack?: Stack;
}

const MAX_TEXT_WIDTH = { title: 280, detail: 240, pill: 240, stub: 170, note: 280, name: 150 };
const STEPPER = { maxTextWidth: 130, padding: 8, measuredLabels: 256 };
const NAME_GAP = 14;
const MIN_WIDTH = { card: 76, pill: 64 };

/** Enough for `batch×seq×4096`. Most labels find more room than they were promised. */
const ROOM_FOR_TYPE = 92;

export const NO_LABEL: Label = { text: '', width: 0, isOfType: false };

/** Fits texts and sizes boxes. Most texts of a model recur, so each is measured once. */
export class Measurer {
  private readonly title = fitter(FONTS.title, MAX_TEXT_WIDTH.title);
  private readonly detail = fitter(FONTS.detail, MAX_TEXT_WIDTH.detail);
  private readonly pill = fitter(FONTS.pill, MAX_TEXT_WIDTH.pill);
  private readonly stub = fitter(FONTS.pill, MAX_TEXT_WIDTH.stub);
  private readonly note = fitter(FONTS.note, MAX_TEXT_WIDTH.note);
  private readonly name = fitter(FONTS.note, MAX_TEXT_WIDTH.name);
  private readonly member = fitter(FONTS.note, STEPPER.maxTextWidth);
  private readonly label = fitter(FONTS.detail, MAX_LABEL_WIDTH);

  constructor(private readonly expectsTypes: boolean) {}

  box(box: DraftBox): MeasuredBox {
    if (box.fold === Fold.open) return this.frame(box);
    const isPill = box.kind === 'input' || box.kind === 'output' || box.kind === 'stub';
    const fitTitle = box.kind === 'stub' ? this.stub : isPill ? this.pill : this.title;
    const title = fitTitle(box.title);
    const details = box.details.map(box.kind === 'group' || box.isFilled ? this.note : this.detail);
    const name = this.name(box.name);

    const chevron = box.fold === Fold.closed ? CHEVRON_WIDTH : 0;
    const titleWidth =
      chevron +
      title.width +
      (box.name ? NAME_GAP + name.width : 0) +
      (box.badge ? badgeWidth(box.badge) : 0);
    const widest = details.reduce((max, { width }) => Math.max(max, width), titleWidth);
    const width = isPill
      ? Math.max(MIN_WIDTH.pill, widest + 2 * PILL.padding)
      : Math.max(MIN_WIDTH.card, CARD.textLeft + widest + CARD.paddingRight);
    const titleHeight = box.kind === 'stub' ? PILL.stubHeight : isPill ? PILL.height : CARD.height;
    return {
      parent: box.parent,
      // An even width keeps the sides on whole pixels when the centre is on one.
      width: 2 * Math.ceil(width / 2),
      height: titleHeight + details.length * CARD.lineHeight,
      header: undefined,
      importance: box.importance,
      title: title.text,
      name: name.text,
      details: details.map(({ text }) => text).join('\n'),
    };
  }

  /** The width includes the badge before the text. */
  edgeLabel({ value, mixed, badge }: Source, showsDevice: boolean): Label {
    const type = showsDevice ? value?.type : withoutDevice(value?.type);
    const text = mixed ? counted(mixed, 'value') : type && typeLabel(type, MAX_LABEL_WIDTH);
    const line = this.label(text ?? '');
    const isOfType = value !== undefined && !mixed;
    const awaitsType = isOfType && this.expectsTypes && !isFullyKnown(type);
    const width = Math.max(line.width, awaitsType ? ROOM_FOR_TYPE : 0);
    return {
      text: line.text,
      width: badge ? badgeWidth(badge) + BADGE.gap + width : width,
      isOfType,
    };
  }

  private frame(box: DraftBox): MeasuredBox {
    const title = this.title(box.title);
    // A stack's header is crowded, so there a name takes the place of the count of operations.
    const notes = [box.name, box.stack && box.name ? '' : box.details[0]];
    const note = this.note(notes.filter(Boolean).join(' · '));
    const stack = box.stack && this.stack(box.stack);
    const controls = stack ? controlsWidth(stack) + CONTROL.gap : 0;
    return {
      parent: box.parent,
      width: 0,
      height: 0,
      header: { titleWidth: CHEVRON_WIDTH + title.width, noteWidth: note.width + controls },
      importance: box.importance,
      title: title.text,
      name: box.name,
      details: note.text,
      stack,
    };
  }

  /** The stepper is as wide for every member, so that its buttons stay under the pointer. */
  private stack({ labels, hasOddMembers, ...state }: DraftStack): Stack {
    const current = this.member(labels[state.member] ?? '');
    const longest = labels.toSorted((a, b) => b.length - a.length).slice(0, STEPPER.measuredLabels);
    const widest = Math.max(current.width, ...longest.map((label) => this.member(label).width));
    const labelWidth = widest + 2 * STEPPER.padding + (hasOddMembers ? 2 * MARK_RADIUS : 0);
    return { ...state, label: current.text, labelWidth };
  }
}

function withoutDevice(type: ValueType | undefined): ValueType | undefined {
  return type?.kind === 'tensor' && type.device ? { ...type, device: undefined } : type;
}

function fitter(font: Font, maxWidth: number): (text: string) => Line {
  return cached((text) => {
    const fitted = fitText(text, font, maxWidth);
    return { text: fitted, width: Math.ceil(textWidth(fitted, font)) };
  });
}
