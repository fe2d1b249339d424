// Warnings that every format words alike.
import type { ModelBuilder } from '../model/builder';
import { operationLabel, type Operation, type Value } from '../model/model';

export function warnOfUnreadable(builder: ModelBuilder, operation: Operation): void {
  for (const { name, value } of operation.attributes) {
    if (typeof value !== 'object' || Array.isArray(value) || value.kind !== 'unreadable') continue;
    builder.warn(
      `The attribute “${name}” of ${operationLabel(operation)} cannot be read: ${value.fault}.`,
      { kind: 'operation', id: operation.id },
    );
  }
}

export function warnOfUndefined(builder: ModelBuilder, { id, name }: Value): void {
  builder.warnOfDefect(`“${name}” is read, but nothing defines it.`, { kind: 'value', id });
}
