import type { Summary } from '$contract/document-api';
import { elementOfKey } from '$contract/element';
import type { Session } from '../session/session.svelte';
import type { Hit } from './hit-test';

/** What the tooltip says of a part of the picture. */
export async function describeHit(
  { document, stage }: Session,
  hit: Hit,
): Promise<string | Summary> {
  const { scene, colouring } = stage;
  const { boxes, edges } = scene.picture;
  if (hit.part === 'control') return hit.control.label;
  if (hit.part === 'edge') {
    const { edge } = hit;
    if (edges.isControl[edge])
      return 'Control edge: it carries no data, and its start must run first';
    const [from, to] = [scene.elementOf(edges.from[edge]), scene.elementOf(edges.to[edge])];
    return document.inspector.edgeSummary(elementOfKey(edges.element[edge]), from, to);
  }
  const summary = await document.inspector.boxSummary(scene.elementOf(hit.box), colouring);
  if (scene.isStub(hit.box)) return { ...summary, remark: 'Click to go to where this comes from.' };
  return boxes.differs[hit.box]
    ? { ...summary, remark: 'The members of the stack differ here.' }
    : summary;
}
