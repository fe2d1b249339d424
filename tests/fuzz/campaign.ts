// Makes the input of each number, and tries it.
import fs from 'node:fs';
import path from 'node:path';
import { Document } from '../../electron/document/document';
import { finish } from '../../electron/model/job';
import { inContext, drawPicture } from '../support/documents';
import { compare, derive } from './derive';
import { checkWording, exercise, expectRefusal } from './exercise';
import { mutate } from './mutate';
import { Random } from './random';
import type { Seed } from './seeds/seed';

export type Outcome = 'opened' | 'refused';

/** A comparison with the intact seed takes as long as all else that is asked of an input. */
const INPUTS_PER_COMPARISON = 4;

export class Campaign {
  /** Inputs are written below `folder`, where the latest of each seed stays. */
  constructor(
    private readonly seeds: readonly Seed[],
    private readonly folder: string,
  ) {}

  seedOf(input: number) {
    return this.seeds[input % this.seeds.length];
  }

  /** Throws if the input shows a fault of the program. */
  run(input: number) {
    const random = new Random(Math.imul(input, 0x2545f491));
    const seed = this.seedOf(input);
    const damage = (files) => {
      const names = Object.keys(files);
      const name = seed.asks || random.oneIn(2) ? names[0] : random.pick(names);
      return { ...files, [name]: mutate(Buffer.from(files[name]), random) };
    };
    const { variants = [seed.files], pack = (same) => same } = seed;
    const files = random.pick(variants);
    const isInside = random.oneIn(4) || seed.isDamagedInside;
    return this.open(seed, isInside ? pack(damage(files)) : damage(pack(files)), random);
  }

  runIntact(seed: Seed) {
    return this.open(seed, seed.pack?.(seed.files) ?? seed.files, new Random(0));
  }

  private write(folder: string, files) {
    return Object.entries(files).map(([name, content]) => {
      const file = path.join(this.folder, folder, name);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      // Writing over a file makes some file systems wait for the disk.
      if (fs.existsSync(file)) fs.unlinkSync(file);
      fs.writeFileSync(file, content);
      return file;
    });
  }

  private async open(seed: Seed, files, random: Random): Promise<Outcome> {
    const folder = String(this.seeds.indexOf(seed));
    const [first, second] = this.write(folder, files);
    if (seed.asks) return ASKING[seed.asks](await Document.open(second), first);

    const document = await Document.open(first).catch(expectRefusal);
    if (!document) return 'refused';
    exercise(document);
    if (random.oneIn(INPUTS_PER_COMPARISON)) {
      const [intact] = this.write(`${folder}-intact`, seed.pack?.(seed.files) ?? seed.files);
      compare(await Document.open(intact), document);
    }
    const outputs = path.join(this.folder, 'outputs');
    fs.rmSync(outputs, { recursive: true, force: true });
    fs.mkdirSync(outputs);
    await derive(document, random, outputs);
    return 'opened';
  }
}

const ASKING = {
  path(document: Document, file: string): Outcome {
    const match = document.api.model.resolvePath(fs.readFileSync(file, 'utf8'));
    checkWording(match?.error ?? '');
    for (const { element } of match?.hits ?? []) document.api.inspector.select(element, []);
    return match && !match.error ? 'opened' : 'refused';
  },

  overlay(document: Document, file: string): Outcome {
    let attached;
    try {
      attached = finish(document.api.attachments.load({ file }));
    } catch (error) {
      expectRefusal(error);
    }
    if (!attached) return 'refused';
    checkWording(attached.text);
    const overlaid = inContext(document, { attachments: [{ file }] });
    overlaid.api.attachments.overlays();
    for (const { id } of overlaid.api.measures.choices()) drawPicture(overlaid, undefined, id);
    exercise(document, [{ file }]);
    return 'opened';
  },
};
