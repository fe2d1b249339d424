// Warnings and errors that every format words alike.
import { formatCount } from '../contract/wording';
import { sliceSource, type ByteSource } from '../io/byte-source';
import type { ByteStringId } from '../io/byte-table';
import { FileError } from '../io/input-error';
import type { ModelBuilder } from '../model/builder';
import { operationLabel, type Graph, type Operation, type Value } from '../model/model';
import type { MutableValue } from '../model/rows';

export function warnOfUnreadable(
  builder: ModelBuilder,
  operation: Operation,
  label?: string,
): void {
  for (const { name, value } of operation.attributes) {
    if (typeof value !== 'object' || Array.isArray(value) || value.kind !== 'unreadable') continue;
    builder.warn(
      `The attribute “${name}” of ${label ?? operationLabel(operation)} cannot be read: ${value.error}.`,
      { kind: 'operation', id: operation.id },
    );
  }
}

export function warnOfUndefined(builder: ModelBuilder, { id, name }: Value): void {
  builder.warnOfDefect(`“${name}” is read, but nothing defines it.`, { kind: 'value', id });
}

/** Stands in for a name that is read but that nothing defines. */
export function undefinedValue(
  builder: ModelBuilder,
  graph: Graph,
  name: string | ByteStringId,
): MutableValue {
  const value = builder.addValue(graph, name, 'undefined');
  warnOfUndefined(builder, value);
  return value;
}

/** A tensor's data in a file of weights. Throws a `FileError` if that is too short. */
export function sliceOfFile(
  file: ByteSource,
  name: string,
  start: number,
  size: number,
): ByteSource {
  if (start + size <= file.size) return sliceSource(file, start, size);
  const message = `the file “${name}” ends early, after ${formatCount(file.size)} bytes`;
  throw new FileError(message, 'short-file');
}
