import type { Command } from 'commander';
import { search } from '../analysis/search';
import type { ElementRef } from '../contract/element';
import type { Document } from '../document/document';
import { emit, modelCommand, openModel, toJson, type OutputOptions } from './command';
import { formatTable } from './table';

interface Hit {
  readonly name: string;
  /** Null for a value or a weight. */
  readonly operator: string | null;
  readonly path: string;
  readonly kind: 'operation' | 'weight' | 'value';
}

export function findCommand(): Command {
  return modelCommand(
    'find',
    'Find operations, values and weights by name or operator, in all graphs.',
    'netloupe find model.onnx "layer3 conv"',
  )
    .argument('<query>', 'words that must all occur, in any case')
    .action(async (file: string, text: string, options: OutputOptions) => {
      const document = await openModel(file);
      const hits = search(document.model, { text }).map((element) => describe(document, element));
      if (hits.length === 0 && !options.json) console.error('Nothing matches.');
      const rows = hits.map(({ operator, kind, path }) => [operator ?? `(${kind})`, path]);
      emit(options.json ? toJson(hits) : formatTable(rows), options, document);
    });
}

function describe(document: Document, element: ElementRef): Hit {
  const path = document.paths.textOf(element);
  if (element.kind === 'operation') {
    const { name, operator } = document.model.operations[element.id];
    return { name, operator: operator.name, path, kind: 'operation' };
  }
  const { name, origin } = document.model.values[element.id];
  return { name, operator: null, path, kind: origin === 'weight' ? 'weight' : 'value' };
}
