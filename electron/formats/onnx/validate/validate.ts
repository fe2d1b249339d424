import { resolveReferences, type Attribute } from '../../../model/attribute';
import { subJob, type Job } from '../../../model/job';
import { NONE, type GraphId, type Model, type Operation } from '../../../model/model';
import type { Typing } from '../../../model/typing';
import type { Validation, Violation } from '../../../model/validation';
import { isOnnxOperator } from '../opset';
import { schemaOf } from '../schemas';
import { attributeViolations, countViolations, typeViolation } from './arguments';
import { callViolations, subgraphViolations, untypedInputs } from './interfaces';
import { duplicateNames, nameViolations } from './names';
import { enumViolations } from './words';

const NODES_BETWEEN_PAUSES = 500;

/** A graph as one call runs it. */
interface Visit {
  readonly graph: GraphId;
  readonly typing: Typing;
  /** The attributes of the call and then the function's defaults, where there is a call. */
  readonly callAttributes?: readonly Attribute[];
}

/** The facts of the file that validating needs, and the model does not hold. */
interface FileFacts {
  /** The domains that the model and its functions import. */
  readonly imported: ReadonlySet<string>;
  /** The violations that reading came across. */
  readonly violations: readonly Violation[];
}

/** Holds a model to the standard. */
export function* validate(model: Model, typing: Typing, file: FileFacts): Job<Validation> {
  const outermost = model.graphs.filter(({ owner }) => owner === NONE);
  const validator = new NodeValidator(model, file.imported);
  for (const { id, tag } of outermost) {
    if (tag !== 'function') yield* validator.visit({ graph: id, typing });
  }
  const uncalledGraphs = new Set(
    model.graphs.map(({ id }) => id).filter((id) => !validator.hasVisited(id)),
  );
  for (const { id } of outermost) {
    if (!validator.hasVisited(id)) yield* validator.visit({ graph: id, typing });
  }

  const violations = [
    ...file.violations,
    ...untypedInputs(model),
    ...validator.violations,
    ...(yield* subJob(duplicateNames(model), 1, 1)),
    ...outermost.flatMap((graph) => [...nameViolations(model, graph)]),
  ];
  return { violations, uncalledGraphs };
}

/** Holds nodes to their schemas: those of a function, once for each set of argument types. */
class NodeValidator {
  readonly violations: Violation[] = [];
  private readonly visited = new Map<GraphId, Set<Typing>>();
  private steps = 0;

  constructor(
    private readonly model: Model,
    private readonly imported: ReadonlySet<string>,
  ) {}

  hasVisited(graph: GraphId): boolean {
    return this.visited.has(graph);
  }

  /** The graph, and all that it runs. */
  *visit(first: Visit): Job<void> {
    const { graphs, operations } = this.model;
    const pending = [first];
    for (const visit of pending) {
      const { graph, typing, callAttributes } = visit;
      const typings = this.visited.get(graph) ?? new Set();
      if (typings.has(typing)) continue;
      this.visited.set(graph, typings.add(typing));

      for (const operation of graphs[graph].operations.map((id) => operations[id])) {
        if (++this.steps % NODES_BETWEEN_PAUSES === 0) {
          yield Math.min(this.steps / operations.length, 1);
        }
        const attributes = resolveReferences(operation.attributes, callAttributes);
        for (const each of this.violationsOf(operation, attributes, typing)) {
          this.violations.push(each);
        }
        for (const subgraph of operation.subgraphs) pending.push({ ...visit, graph: subgraph });
        if (operation.callee === NONE) continue;
        pending.push({
          graph: operation.callee,
          typing: typing.inside(operation.id),
          callAttributes: [...attributes, ...operation.operator.defaults],
        });
      }
    }
  }

  private *violationsOf(
    place: Operation,
    attributes: readonly Attribute[],
    typing: Typing,
  ): Generator<Violation> {
    const { operator } = place;
    if (!isOnnxOperator(operator)) {
      yield* callViolations(place);
      if (this.imported.has(operator.origin ?? '')) return;
      const message = `A function is called from ${operator.origin}, which is not imported`;
      yield { kind: 'not-imported', place, message };
      return;
    }
    const schema = operator.hasSchema ? schemaOf(operator) : undefined;
    if (!schema) return;
    yield* attributeViolations(this.model, place, operator, schema, attributes);
    yield* enumViolations(place, operator, attributes);
    yield* countViolations(place, operator, schema);
    yield* subgraphViolations(this.model, place, operator, typing);
    // Runtimes take a Constant of any type, also at the opsets that allowed only floats.
    const mistyped =
      operator.trait !== 'constant' && typeViolation(place, operator, schema, typing);
    if (mistyped) yield mistyped;
  }
}
