import type { Measure } from '../analysis/measure';
import fs from 'node:fs';
import path from 'node:path';
import { parseSupported } from '../analysis/checks/checks';
import { unsupportedOperations, type Supported } from '../analysis/checks/supported';
import type { Categories } from '../analysis/measure';
import { isConstant } from '../analysis/operator-counts';
import { readOverlay } from '../analysis/overlays/overlay';
import type { Overlay } from '../analysis/overlays/result';
import type { Attached, Attachment } from '../contract/attachments-api';
import type { Job } from '../contract/job';
import { printable, counted } from '../contract/wording';
import { readWhole, FileSource } from '../io/file-source';
import { unlessRefused } from '../io/input-error';
import { checkLimit } from '../io/limits';
import type { Model } from '../model/model';
import type { MeasureSet } from './measures/measures';
import { locate } from './open/locate';

import type { Paths } from './paths';

/** A file that was dropped and is any larger is not taken for a list of operators. */
const MAX_LIST_LENGTH = 1 << 20;

/** An attached file, read. */
export interface Loaded {
  readonly file: string;
  readonly attached: Attached;
  readonly measures?: MeasureSet;
  readonly overlay?: Overlay;
  readonly supported?: Supported;
  readonly paths?: Paths;
}

/** Reads an attachment; null if it is not of its kind. Throws an `InputError` if it is broken. */
export function* readAttachment(attachment: Attachment, paths: Paths): Job<Loaded | null> {
  const { file, kind } = attachment;
  const { model } = paths.hierarchy;
  if (kind === 'supported') return asSupported(file, supportedIn(file), model);
  if (kind === 'handles') return readHandles(file, paths);
  if (!kind && (!fs.statSync(file, { throwIfNoEntry: false })?.isFile() || isModel(file)))
    return null;

  const loaded = (yield* loadOverlay(attachment, paths)) ?? readHandles(file, paths);
  return loaded ?? (kind ? null : guessSupported(file, model));
}

function* loadOverlay(attachment: Attachment, { hierarchy, foreign }: Paths): Job<Loaded | null> {
  const { file, aggregation, aggregations = {}, decimalMark } = attachment;
  const name = path.basename(file);
  const overlay = yield* readOverlay(new FileSource(file), name, hierarchy, {
    foreignPaths: foreign,
    decimalMark,
    aggregationOf: (title) => aggregations[printable(title)] ?? aggregation,
  });
  if (!overlay) return null;

  const measures = Object.fromEntries(measuresOf(file, overlay));
  const arrivals = new Map(overlay.deviceChanges.map(({ to, fromDevice }) => [to, fromDevice]));
  const attached: Attached = {
    kind: 'overlay',
    text: printable(overlay.summary),
    tone: overlay.isPoorMatch ? 'warning' : 'plain',
    measure: Object.keys(measures).at(0),
  };
  return { file, attached, overlay, measures: { title: printable(name), measures, arrivals } };
}

function readHandles(file: string, paths: Paths): Loaded | null {
  const found = paths.withHandles(file);
  return found && { file, paths: found.paths, attached: { ...found.notice, kind: 'handles' } };
}

/** The file may be a pipe, whose size is not known. */
function supportedIn(file: string): Supported {
  checkLimit('fieldBytes', unlessRefused(() => new FileSource(file))?.size ?? 0);
  return parseSupported(readWhole(file));
}

/** Any text is a list of words, so this one has to name some of the model's operators. */
function guessSupported(file: string, model: Model): Loaded | null {
  const list =
    fs.statSync(file).size <= MAX_LIST_LENGTH ? unlessRefused(() => supportedIn(file)) : undefined;
  const isApt = model.operations.some(({ operator }) => list?.supports(operator));
  return list && isApt ? asSupported(file, list, model) : null;
}

function asSupported(file: string, supported: Supported, model: Model): Loaded {
  const name = path.basename(file);
  const byLeaf = Int32Array.from(model.operations, (each) => (isConstant(each) ? -1 : 0));
  const lacking = unsupportedOperations(model, supported);
  for (const { id } of lacking) byLeaf[id] = 1;
  const support: Categories = {
    kind: 'categories',
    title: 'Runtime support',
    note: printable(`By ${name}.`),
    names: ['supported', 'unsupported'],
    byLeaf,
    isVerdict: true,
  };
  const left = counted(lacking.length, 'operation is', 'operations are');
  const text = `${name} lists ${counted(supported.count, 'operator')}. ${left} unsupported.`;
  return {
    file,
    supported,
    attached: { kind: 'supported', text, tone: 'plain', measure: 'support' },
    measures: { title: 'Runtime', measures: { support } },
  };
}

/** A file in a model's package stands for the model only if it is no more than that. */
function isModel(file: string): boolean {
  return unlessRefused(() => locate(file))?.path === file;
}

export function measuresOf(file: string, { measures, order }: Overlay): [id: string, Measure][] {
  return order.map((index) => [`${index} ${file}`, measures[index]]);
}
