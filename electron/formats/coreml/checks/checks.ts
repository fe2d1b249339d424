// Whether Core ML will load a model, on which systems, and what may keep it off the Neural Engine.
import type { Folder } from '../../../io/folder';
import type { ModelBuilder } from '../../../model/builder';
import type { Requirement, Suspect } from '../../../model/deployment';
import { graphsRunFrom } from '../../../model/entry-points';
import { mapJobs, mapping, type Job } from '../../../model/job';
import type { Capabilities, Graph, Model, Operation } from '../../../model/model';
import type { Validation, Violation } from '../../../model/validation';
import { shapeIn, tensorIn } from '../../../model/value-type';
import type { ModelProto } from '../messages';
import { checkDescription } from './descriptions';
import { neededVersion, versionOfLayer, versionOfOperator } from './needs';
import { findSuspects } from './neural-engine';
import { OperationChecker, passedTo, redefinitions } from './operations';
import { checkPackage } from './package';
import { entriesOf, partOf, valueOf, withMembers, type Part } from './parts';
import { versionOfOpset } from './signatures';

/** The specification version that ML Programs came with. */
const FIRST_PROGRAMS = 6;

/** Collects the Core ML models of one file as they are read. An ExecuTorch program has several. */
export class CoreMlChecks {
  private readonly parts: Part[] = [];
  private readonly packages: Folder[] = [];
  private version = 0;

  /** Takes in the model that was read last, which starts at `main`. */
  add(builder: ModelBuilder, proto: ModelProto, main: Graph, itsPackage?: Folder): void {
    const graphs = builder.graphs.slice(main.id).filter(({ owner }) => owner === main.owner);
    this.parts.push(...withMembers(partOf(builder, proto, graphs)));
    if (itsPackage) this.packages.push(itsPackage);
    this.version = Math.max(this.version, neededVersion(proto));
  }

  get capabilities(): Capabilities {
    return {
      validate: (model) => this.validate(model),
      deployment: {
        generation: this.version,
        requirements: (model) => this.inEachPart((part) => requirementsOf(model, part)),
        neuralEngineSuspects: (model) =>
          this.inEachPart<Suspect>((part) => findSuspects(model, part)),
      },
    };
  }

  private *validate(model: Model): Job<Validation> {
    const violations = [
      this.packages.flatMap((folder) => checkPackage(model, folder)),
      this.parts.flatMap((part) => checkDescription(model, part)),
      yield* this.inEachPart((part) => checkOperations(model, part)),
    ];
    return { violations: violations.flat(), uncalledGraphs: new Set() };
  }

  private *inEachPart<Item>(find: (part: Part) => Job<Item[]>): Job<Item[]> {
    return (yield* mapJobs(this.parts, () => 1, find)).flat();
  }
}

function* checkOperations(model: Model, part: Part): Job<Violation[]> {
  const { kind, graphs, opsets, stage, isCompiled } = part;
  if (kind === 'network' && !isCompiled) return redefinitions(model, graphs[0], mayRewriteBlob);
  const found: Violation[][] = [];
  for (const { id, entryName } of graphs) {
    const name = entryName === undefined ? undefined : opsets.get(entryName);
    if (name === undefined) continue;
    const version = versionOfOpset(name);
    if (version === undefined) {
      const message = `The function “${entryName}” has the unknown opset “${name}”`;
      found.push([{ kind: 'version', message, place: stage }]);
      continue;
    }
    const checker = new OperationChecker(model, { name, version });
    for (const graph of graphsRunFrom(model, id)) {
      const violations = yield* mapping(graph.operations, (each) =>
        checker.check(model.operations[each]),
      );
      found.push(violations.flat(), redefinitions(model, graph));
    }
  }
  return found.flat();
}

/** Only a copy may, but the results of a branch, a loop or a classifier are not its own. */
function mayRewriteBlob({ operator, subgraphs }: Operation): boolean {
  return operator.name === 'copy' || operator.trait === 'implied' || subgraphs.length > 0;
}

function* requirementsOf(model: Model, part: Part): Job<Requirement[]> {
  const entries = entriesOf(part);
  const own = part.needs.map(({ version, subject, feature, isDeclared }): Requirement => {
    const values = entries.map(({ graph }) => feature && valueOf(model, graph, feature));
    return { generation: version, subject, isDeclared, place: values.find(Boolean) ?? part.stage };
  });
  // A compiled network's layers are the compiler's own.
  if (part.kind !== 'program' && (part.kind !== 'network' || part.isCompiled)) return own;

  const graphs = entries.flatMap(({ graph }) => (graph ? graphsRunFrom(model, graph.id) : []));
  const operations = graphs.flatMap((graph) => graph.operations.map((id) => model.operations[id]));
  const ofOperations = yield* mapping(operations, (place): Requirement[] => {
    const { name } = place.operator;
    if (part.kind === 'network')
      return [{ generation: versionOfLayer(name), subject: `the layer type ${name}`, place }];
    if (isNewPalette(model, place))
      return [{ generation: 9, subject: 'a palette of 3 bits, by group or of vectors', place }];
    // What the first programs had is said once, of the program.
    const generation = versionOfOperator(name);
    return generation > FIRST_PROGRAMS
      ? [{ generation, subject: `the operator ${name}`, place }]
      : [];
  });
  return [...ofOperations.flat(), ...own];
}

/** Before iOS 18 a weight has one table of numbers. Since then it is groups × entries × vector. */
function isNewPalette(model: Model, operation: Operation): boolean {
  if (operation.operator.name !== 'constexpr_lut_to_dense') return false;
  const passed = passedTo(model, operation);
  const [lut, indices] = ['lut', 'indices'].map((name) => passed.get(name)?.[0]?.type);
  const varying = shapeIn(lut)?.filter((size) => size !== 1) ?? [];
  return varying.length > 1 || tensorIn(indices)?.elementType === 'uint3';
}
