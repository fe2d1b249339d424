import { isUtf8 } from 'node:buffer';
import type { ElementRef } from '../../contract/element';
import { prefixOf, type ByteSource } from '../../io/byte-source';
import { InputError } from '../../io/input-error';
import { LimitError } from '../../io/limits';
import type { Attribute } from '../../model/attribute';
import type { PropertyGroup } from '../../model/model';
import { binding, propertyGroup } from '../../model/properties';
import { opaqueFact } from '../metadata';
import type { Context, Payload } from './context';
import { delegateOperator, type Step } from './operators';
import type { DelegateTable } from './tables';
import type { Slots } from './values';

const MAX_SPEC_LENGTH = 1 << 16;

/** One call of a delegate. A payload that cannot be read costs a warning, and stays one box. */
export class DelegateCall {
  private payload: Payload | undefined;
  private bytes: ByteSource | undefined;
  private error: string | undefined;

  constructor(
    private readonly context: Context,
    private readonly delegate: DelegateTable,
  ) {
    this.tolerating(() => {
      const bytes = (this.bytes = context.storage.payloadOf(delegate));
      this.payload = context.backends.get(delegate.id)?.(context, bytes);
    });
  }

  /** Nothing marks where the inputs end. If the payload does not say, the outputs are what is unfilled. */
  step(args: readonly number[], slots: Slots): Step {
    const { outputCount = 0, inputNames } = this.payload ?? {};
    const isCounted = outputCount > 0 && outputCount <= args.length;
    const inputCount = isCounted
      ? args.length - outputCount
      : args.findLastIndex((slot) => slots.isFilled(slot)) + 1;
    return {
      operator: delegateOperator(this.delegate.id),
      reads: args.slice(0, inputCount),
      writes: args.slice(inputCount),
      names: inputNames,
    };
  }

  /** The options that it was compiled with: often text, but any bytes are allowed. */
  get attributes(): Attribute[] {
    return this.delegate.specs.map(({ key, value }) => {
      const bytes = prefixOf(value, MAX_SPEC_LENGTH);
      const isText = isUtf8(bytes) && !/[^\P{Cc}\s]/u.test(bytes.toString());
      return { name: key, value: isText ? bytes.toString() : { kind: 'bytes', bytes } };
    });
  }

  /** Adds the model inside it beneath the call, and returns what there is to say about that. */
  embed(call: ElementRef): PropertyGroup[] {
    const facts = this.bytes ? [opaqueFact('Payload', this.bytes)] : [];
    // A payload that opens is compared by its operations, and any other by its bytes.
    const properties = binding(propertyGroup('Delegate', facts), () => !this.payload);
    this.tolerating(() => properties.push(...(this.payload?.embed(call) ?? [])));
    if (this.error) {
      this.context.builder.warn(
        `The payload of ${this.delegate.id} cannot be read: ${this.error}.`,
        call,
      );
    }
    return properties;
  }

  private tolerating(read: () => void): void {
    try {
      read();
    } catch (error) {
      if (!(error instanceof InputError) || error instanceof LimitError) throw error;
      this.error = error.message;
    }
  }
}
