import { CARD, CHEVRON_WIDTH, FONTS, PILL, type Font } from '../contract/picture/metrics';
import { Fold } from '../contract/picture/picture';
import { formatType, type ValueType } from '../model/value-type';
import type { LayoutBox } from './layout/layout';
import type { SceneBox } from './scene';
import { fitText, textWidth } from './text-width';

/** A text as it will be drawn. */
export interface Line {
  readonly text: string;
  readonly width: number;
}

export interface MeasuredBox extends LayoutBox {
  readonly title: string;
  readonly details: string;
}

const WIDEST_TEXT = { title: 260, detail: 240, pill: 220, stub: 170, note: 240, label: 290 };
const NARROWEST = { card: 76, pill: 64 };

export const NO_LINE: Line = { text: '', width: 0 };

/** Fits texts and sizes boxes. Most texts of a model recur, so each is measured once. */
export class Measurer {
  private readonly title = fitter(FONTS.title, WIDEST_TEXT.title);
  private readonly detail = fitter(FONTS.detail, WIDEST_TEXT.detail);
  private readonly pill = fitter(FONTS.pill, WIDEST_TEXT.pill);
  private readonly stub = fitter(FONTS.pill, WIDEST_TEXT.stub);
  private readonly note = fitter(FONTS.note, WIDEST_TEXT.note);
  private readonly label = fitter(FONTS.detail, WIDEST_TEXT.label);

  box(box: SceneBox): MeasuredBox {
    if (box.fold === Fold.open) return this.frame(box);
    const isPill = box.kind === 'input' || box.kind === 'output' || box.kind === 'stub';
    const fitTitle = box.kind === 'stub' ? this.stub : isPill ? this.pill : this.title;
    const title = fitTitle(box.title);
    const details = box.details.map(this.detail);

    const titleWidth = title.width + (box.fold === Fold.closed ? CHEVRON_WIDTH : 0);
    const widest = details.reduce((most, { width }) => Math.max(most, width), titleWidth);
    const width = isPill
      ? Math.max(NARROWEST.pill, widest + 2 * PILL.padding)
      : Math.max(NARROWEST.card, CARD.textLeft + widest + CARD.paddingRight);
    const titleHeight = box.kind === 'stub' ? PILL.stubHeight : isPill ? PILL.height : CARD.height;
    return {
      parent: box.parent,
      // An even width keeps the sides on whole pixels when the centre is on one.
      width: 2 * Math.ceil(width / 2),
      height: titleHeight + details.length * CARD.lineHeight,
      header: undefined,
      importance: box.kind === 'stub' ? 0 : 1,
      title: title.text,
      details: details.map(({ text }) => text).join('\n'),
    };
  }

  edgeLabel(type: ValueType | undefined): Line {
    return type ? this.label(formatType(type, 'short').replace(' [*]', '')) : NO_LINE;
  }

  private frame(box: SceneBox): MeasuredBox {
    const title = this.title(box.title);
    const note = this.note(box.details[0] ?? '');
    return {
      parent: box.parent,
      width: 0,
      height: 0,
      header: { titleWidth: CHEVRON_WIDTH + title.width, noteWidth: note.width },
      importance: 2,
      title: title.text,
      details: note.text,
    };
  }
}

function fitter(font: Font, maxWidth: number): (text: string) => Line {
  const lines = new Map<string, Line>();
  return (text) => {
    let line = lines.get(text);
    if (!line) {
      const fitted = fitText(text, font, maxWidth);
      line = { text: fitted, width: Math.ceil(textWidth(fitted, font)) };
      lines.set(text, line);
    }
    return line;
  };
}
