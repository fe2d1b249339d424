// The compute plans in the JSON of coreml-cli: for each model, one for each choice of compute units.
import { greatest } from 'd3';
import { InputError } from '../../io/input-error';
import { asArray, asObject, asString, type JsonObject } from '../../io/json';
import { graphsRunFrom } from '../../model/entry-points';
import { groupBy } from '../../model/group-by';
import type { OperationId } from '../../model/model';
import type { Locator } from './locator';

export const CLI_OUTPUT =
  /^\s*\{[^]*"(?:compute_units"\s*:[^]*"(?:summary|operations)|hardware"\s*:[^]*"model_path)"\s*:/;

export interface CliRecord {
  readonly name: string;
  readonly device: string;
  /** A share of the whole model's, from 0 to 1. */
  readonly cost: number | null;
  /** For an operation without a result, which has only its operator for a name. */
  readonly id?: OperationId;
}

export interface CliPlan {
  readonly units: string;
  readonly records: readonly CliRecord[];
}

/** The plans of the model that fits best. None if the JSON is not coreml-cli's. */
export function cliPlansIn(json: unknown, fileName: string, locator: Locator): CliPlan[] {
  const { models, operations, compute_units: units } = asObject(json);
  const ofModels = Array.isArray(models)
    ? models.map((model) => asArray(asObject(model).results).map(asObject))
    : (operations ?? units) !== undefined
      ? [[asObject(json)]]
      : undefined;
  if (!ofModels) return [];

  const plans = ofModels.map((results) =>
    results
      .map((result) => planOf(result, fileName, locator))
      .filter(({ records }) => records.length > 0),
  );
  const fit = ([plan]: CliPlan[]): number =>
    plan.records.filter(({ name }) => locator.knows(name)).length / plan.records.length;
  const best = greatest(
    plans.filter(({ length }) => length > 0),
    fit,
  );
  if (!best)
    throw new InputError(`${fileName} lists no operations; run coreml-cli with --ops --json`);
  return best.toSorted((a, b) => Number(b.units === 'all') - Number(a.units === 'all'));
}

function planOf(result: JsonObject, fileName: string, { model }: Locator): CliPlan {
  const operations = asArray(result.operations).map(asObject);
  // Layers have no estimate, which is written as 0.
  const hasCost = operations.some(({ cost_percent: percent }) => percent);
  const main = model.graphs.find(({ entryName }) => entryName === 'main')?.id ?? model.mainGraph;
  const resultless = groupBy(
    graphsRunFrom(model, main).flatMap((graph) => graph.operations),
    (id) =>
      model.operations[id].outputs.length === 0 ? model.operations[id].operator.name : undefined,
  );
  const records = operations.map((operation, position): CliRecord => {
    const [name, device] = [operation.name, operation.device].map(asString);
    const { type, cost_percent: percent = null } = operation;
    if (percent !== null && !(typeof percent === 'number' && percent >= 0)) {
      throw new InputError(
        `entry ${position + 1} of ${fileName} has ${JSON.stringify(percent)} as its cost_percent`,
      );
    }
    return {
      name,
      device: device === 'unknown' ? '' : device,
      cost: hasCost && percent !== null ? percent / 100 : null,
      // The runtime puts the opset before an operator, as in "ios18.write_state".
      id: name === type ? resultless.get(name.replace(/^ios\d+\./, ''))?.shift() : undefined,
    };
  });
  return { units: asString(result.compute_units), records };
}
