// What a format knows of the systems and chips that run its models.
import type { Job } from './job';
import type { Operation, Value } from './rows';

/** Something that a model has, and that older systems lack. */
export interface Requirement {
  /** The first generation of the systems to have it, as `contract/targets.ts` counts them. */
  readonly generation: number;
  /** A noun phrase. Requirements with the same one have the same cause. */
  readonly subject: string;
  /** Undefined for the model as a whole. */
  readonly place?: Operation | Value;
  /** It only follows from the target that the model was converted for. */
  readonly isDeclared?: boolean;
}

/** A likely cause of trouble, which only a run on the device can confirm. */
export interface Suspicion {
  /** A clause. */
  readonly reason: string;
  /** Apple states it, or others observed it. */
  readonly source: 'apple' | 'others';
  readonly advice: string;
}

export interface Suspect {
  readonly suspicion: Suspicion;
  /** Undefined for the model as a whole. */
  readonly place?: Operation | Value;
}

export interface Deployment<Model> {
  /** The first generation of the systems that has all that the model needs. */
  readonly generation: number;
  requirements(model: Model): Job<Requirement[]>;
  neuralEngineSuspects(model: Model): Job<Suspect[]>;
}
