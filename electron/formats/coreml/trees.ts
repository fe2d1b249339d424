import type { Attribute } from '../../model/attribute';
import type { PropertyGroup } from '../../model/model';
import { binding, propertyGroup } from '../../model/properties';
import { TreeNodeBehavior, type TreeNodeProto, type TreesProto } from './messages';

const COMPARISONS: Partial<Record<number, string>> = {
  [TreeNodeBehavior.BranchOnValueLessThanEqual]: '≤',
  [TreeNodeBehavior.BranchOnValueLessThan]: '<',
  [TreeNodeBehavior.BranchOnValueGreaterThanEqual]: '≥',
  [TreeNodeBehavior.BranchOnValueGreaterThan]: '>',
  [TreeNodeBehavior.BranchOnValueEqual]: '=',
  [TreeNodeBehavior.BranchOnValueNotEqual]: '≠',
};

/** The size of an ensemble, and each of its nodes as a rule. */
export function describeTrees(ensemble: TreesProto | null | undefined): {
  attributes: Attribute[];
  properties: PropertyGroup[];
} {
  if (!ensemble) return { attributes: [], properties: [] };
  const nodes = ensemble.nodes ?? [];
  return {
    attributes: [
      { name: 'trees', value: new Set(nodes.map(({ treeId }) => String(treeId ?? 0))).size },
      { name: 'nodes', value: nodes.length },
      { name: 'leaves', value: nodes.filter(isLeaf).length },
    ],
    properties: binding(
      propertyGroup(
        'Tree nodes',
        nodes.map((node) => [`tree ${node.treeId ?? 0}, node ${node.nodeId ?? 0}`, ruleOf(node)]),
      ),
    ),
  };
}

function isLeaf({ nodeBehavior }: TreeNodeProto): boolean {
  return nodeBehavior === TreeNodeBehavior.LeafNode;
}

/** `x[3] ≤ 0.5 ? 1 : 2`, which names the nodes that follow; or for a leaf `y[0] += 0.25`. */
function ruleOf(node: TreeNodeProto): string {
  if (isLeaf(node)) {
    const terms = node.evaluationInfo?.map(
      ({ evaluationIndex, evaluationValue }) =>
        `y[${evaluationIndex ?? 0}] += ${evaluationValue ?? 0}`,
    );
    return terms?.join(', ') || 'leaf';
  }
  const comparison = COMPARISONS[node.nodeBehavior ?? 0] ?? '(unknown test)';
  const test = `x[${node.branchFeatureIndex ?? 0}] ${comparison} ${node.branchFeatureValue ?? 0}`;
  const orMissing = node.missingValueTracksTrueChild ? ' or missing' : '';
  return `${test}${orMissing} ? ${node.trueChildNodeId ?? 0} : ${node.falseChildNodeId ?? 0}`;
}
