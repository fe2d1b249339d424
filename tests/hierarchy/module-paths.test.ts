import { expect, test } from 'vitest';
import { parsePath } from '../../electron/contract/structure-path';
import { Document } from '../../electron/document/document';
import { isGroup, type Group } from '../../electron/hierarchy/group';
import { Hierarchy } from '../../electron/hierarchy/hierarchy';
import { pathOf, resolvePath } from '../../electron/hierarchy/paths';
import { corpusPath, describeCorpus } from '../support/corpus';
import { encoder } from '../support/encoder';
import { elementAt } from '../support/inspect';
import { onnxDocument } from '../support/onnx';

const document = onnxDocument(encoder(4, { decoders: 4 }));
const resolved = (path: string) => document.api.model.resolvePath(path);

test('a module that has become one with its stack leads to that, and the path goes on', () => {
  const stack = elementAt(document, 'main / encoder');
  expect(resolved('main / encoder / layer.0–3')).toMatchObject({ hits: [{ element: stack }] });
  const { hits, error } = resolved('main / encoder / layer.0–3 / layer.2 / intermediate');
  expect(error).toBeUndefined();
  expect(hits[0].element).toEqual(
    elementAt(document, 'main / encoder / layer.2 / MLP / intermediate'),
  );
});

test('a module is found beyond a group that was named by its operators, and is gone', () => {
  const gone = 'main / encoder / layer.0–3 / "MatMul · Softmax"';
  expect(resolved(`${gone} / layer.2`)).toEqual(resolved('main / encoder / layer.2'));
  expect(resolved(gone).error).toMatch('has no group "MatMul · Softmax"');
});

test('the error names the first step that no module has', () => {
  expect(resolved('main / encoder / layer.0–3 / layer.2 / gate').error).toBe(
    'layer.2 has no group gate.',
  );
});

describeCorpus(
  'every module of a real export resolves, to something that holds its operations',
  () => {
    test.each(['onnx-large/bert-1k.onnx', 'blocks/detr.onnx', 'blocks/convnext-dynamo.onnx'])(
      '%s',
      async (file) => {
        const { model } = await Document.open(corpusPath(file));
        const hierarchy = Hierarchy.of(model);
        const plain = hierarchy.plainGroupingOf(model.mainGraph);
        const lost: string[] = [];
        let modules = 0;
        const visit = (parent: Group | undefined, above: ReturnType<typeof parsePath>) => {
          for (const group of plain.levels.itemsOf(parent).filter(isGroup)) {
            const name = plain.names.of(group);
            const path = [
              ...above,
              {
                name,
                isValue: false,
                occurrence: plain.groupsNamed(parent, name).indexOf(group) + 1,
              },
            ];
            visit(group, path);
            if (group.kind !== 'module') continue;
            modules++;
            const { element, missing } = resolvePath(hierarchy, path);
            const own = new Set(plain.leavesIn(group));
            if (missing.length > 0 || !hierarchy.leavesOf(element).some((id) => own.has(id)))
              lost.push(path.map((step) => step.name).join(' / '));
          }
        };
        visit(undefined, pathOf(hierarchy, { kind: 'graph', id: model.mainGraph }));
        expect(modules).toBeGreaterThan(40);
        expect(lost).toEqual([]);
      },
    );
  },
);
