import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { withAllFolds } from '../../../electron/contract/picture/view';
import { isGroup } from '../../../electron/hierarchy/group';
import { Hierarchy } from '../../../electron/hierarchy/hierarchy';
import { groupBy } from '../../../electron/model/group-by';
import { BLOCK_MODULES, randomNetworks } from '../../diagram/random-networks';
import { drawPicture } from '../../support/documents';
import { onnxDocument, onnxModel } from '../../support/onnx';
import { boxesOf, firstPicture } from '../../support/pictures';

const RUNS = 20;

function open(network) {
  const document = onnxDocument(network.text);
  const { model } = document;
  const grouping = Hierarchy.of(model).groupingOf(model.mainGraph);
  const { levels, order } = grouping;
  const groupsIn = (group) =>
    levels
      .itemsOf(group)
      .filter(isGroup)
      .flatMap((each) => [each, ...groupsIn(each)]);
  const { operations } = onnxModel(network.truth);
  return {
    ...network,
    document,
    grouping,
    groups: groupsIn(undefined),
    /** The true names of the operations in a range, such as `/layers.0/attn/Softmax_31`. */
    namesIn: (range = { start: 0, end: order.size }) =>
      order
        .operationsIn(range)
        .map(({ id }) => operations[id].name)
        .sort(),
  };
}

function forAnyNetwork(seed: number, check, networks = randomNetworks) {
  const property = fc.property(networks, (network) => check(open(network)));
  fc.assert(property, { seed, numRuns: RUNS, endOnFailure: true });
}

const moduleOf = (name: string) => name.slice(0, name.lastIndexOf('/'));
const kindOf = (module: string) => BLOCK_MODULES[/([a-z]*)(_\d)?$/.exec(module)?.[1]];

describe('in any network of standard blocks', () => {
  test('each block is one group with exactly its operations, however they are named', () => {
    forAnyNetwork(1, ({ groups, grouping, namesIn }) => {
      const found = groups.map((group) =>
        [grouping.blocks.of(group)?.kind, ...namesIn(group)].join(),
      );
      const built = [...groupBy(namesIn(), moduleOf)]
        .filter(([module]) => kindOf(module))
        .map(([module, names]) => [kindOf(module), ...names].join());
      expect(built.length).toBeGreaterThanOrEqual(3);
      expect(built.filter((block) => !found.includes(block))).toEqual([]);
    });
  });

  test('the residual sums of a transformer are in no block', () => {
    const transformers = randomNetworks.filter(({ design }) => 'norm' in design);
    const isResidual = (name: string) => /^\/layers\.\d\/Add_/.test(name);
    const check = ({ groups, namesIn, layers }) => {
      expect(namesIn().filter(isResidual).length).toBeGreaterThanOrEqual(2 * layers);
      const inBlocks = groups
        .filter(({ kind }) => kind === 'block')
        .flatMap((group) => namesIn(group));
      expect(inBlocks.filter(isResidual)).toEqual([]);
    };
    forAnyNetwork(2, check, transformers);
  });

  test('no title is empty, or a bare number or range', () => {
    forAnyNetwork(3, ({ document }) => {
      const allOpen = drawPicture(document, withAllFolds(document.api.diagram.firstView(), true));
      const groups = [firstPicture(document), allOpen]
        .flatMap(boxesOf)
        .filter(({ kind }) => kind === 'group');
      expect(groups.map(({ title }) => title).filter((title) => !/\p{L}/u.test(title))).toEqual([]);
    });
  });

  test('like layers are one stack, although they share a mask and angles', () => {
    // Groups follow the file's names, so wrong ones may well part the layers elsewhere.
    const plain = randomNetworks.filter(
      ({ extra, naming }) => extra === 'none' && (naming === 'true' || naming === 'none'),
    );
    const check = ({ groups, namesIn, layers }) => {
      const inLayers = namesIn().filter((name) => name.startsWith('/layers.'));
      const stacks = groups.filter(
        ({ kind, parts }) => kind === 'stack' && parts.length === layers,
      );
      expect(stacks.map((stack) => namesIn(stack))).toContainEqual(inLayers);
    };
    forAnyNetwork(4, check, plain);
  });
});
