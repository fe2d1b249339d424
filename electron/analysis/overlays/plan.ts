// Compute plans: coremltools' list of “infos”, ExecuTorch's records, and those of coreml-cli.
import { sum } from 'd3';
import { counted, formatCount, formatShare } from '../../contract/wording';
import type { ByteSource } from '../../io/byte-source';
import { InputError } from '../../io/input-error';
import { asArray, asObject, asString, isObject, readJson, type JsonObject } from '../../io/json';
import type { Job } from '../../model/job';
import { NONE, type OperationId } from '../../model/model';
import { CLI_OUTPUT, cliPlansIn, type CliPlan } from './coreml-cli';
import type { Location, Locator } from './locator';
import { AmountColumn, DeviceColumn, LabelColumn, overlayOf, type Overlay } from './result';

interface Entry {
  /** A path in JSON, or a debug symbol. */
  readonly key: string;
  readonly name: string;
  readonly device: string;
  readonly supported: readonly string[];
  /** A share of the whole model's, from 0 to 1. */
  readonly cost: number | null;
  /** Its operation, where that is known without the key. */
  readonly id?: OperationId;
}

const PLAN =
  /^\s*[[{][^]*"(deviceUsage|preferredComputeUnit|supportedComputeUnits)"\s*:|^\s*\{\s*"infos"\s*:\s*\[/;

const DEVICES = new Map([
  ['cpu', 'CPU'],
  ['gpu', 'GPU'],
  ['ne', 'Neural Engine'],
  ['ane', 'Neural Engine'],
  ['neuralengine', 'Neural Engine'],
]);

export function isPlan(start: Buffer): boolean {
  const text = start.toString('latin1');
  return PLAN.test(text) || CLI_OUTPUT.test(text);
}

export function* readPlan(file: ByteSource, fileName: string, locator: Locator): Job<Overlay> {
  const json = readJson(file, fileName);
  const cliPlans = cliPlansIn(json, fileName, locator);
  const first = cliPlans.at(0);
  const entries = first
    ? entriesOf(first)
    : recordsOf(json).map(([key, record], position) =>
        entryOf(key, record, `entry ${position + 1} of ${fileName}`),
      );
  if (entries.length === 0) throw new InputError(`${fileName} is a compute plan without entries`);

  const locations = yield* locator.locateAll(entries.map(({ key }) => key));

  const cost = new AmountColumn({
    title: 'Estimated cost',
    note: "Core ML's estimate, as a share of the whole model.",
    format: (share) => formatShare(share, 1),
    hasShares: false,
  });
  const note = first?.units ? `With the compute units “${first.units}”.` : undefined;
  const device = new DeviceColumn({ title: 'Device', note });
  const supported = new LabelColumn({ title: 'Supported devices' });
  const ids = settle(entries, locations, locator);
  const unmatched = [];
  const seen = new Set<OperationId>();
  for (const [i, entry] of entries.entries()) {
    const id = ids[i];
    if (id === NONE) {
      const detail = [entry.device, locations[i].error].filter(Boolean).join(': ');
      unmatched.push({ name: entry.name, detail, amount: entry.cost });
    } else if (seen.has(id)) {
      // coremltools lists an operation once for each of its outputs.
      continue;
    }
    seen.add(id);
    if (entry.cost !== null) cost.add(id, entry.cost);
    device.add(id, entry.device);
    supported.add(id, entry.supported.join(', '));
  }

  const hasCost = entries.some((entry) => entry.cost !== null);
  const hasSupport = entries.some((entry) => entry.supported.length > 0);
  const columns = [...(hasCost ? [cost] : []), device, ...(hasSupport ? [supported] : [])];
  for (const plan of cliPlans.slice(1)) columns.push(yield* devicesWith(plan, locator));
  const matched = entries.length - unmatched.length;
  const share = cost.shareOf(sum(cost.own.values()));
  const isPoorMatch = matched <= entries.length / 2;
  const sentences = [
    `${formatCount(matched)} of ${counted(entries.length, 'entry', 'entries')} matched` +
      (share === null ? '.' : `, with ${formatShare(share, 1)} of the estimated cost.`),
    isPoorMatch && 'The plan may be of another model.',
  ];
  const reading = { columns, devices: device, unmatched, sentences, isPoorMatch };
  return overlayOf(locator.model, { kind: 'plan', ...reading });
}

function entriesOf({ records }: CliPlan): Entry[] {
  return records.map((each) => ({
    ...each,
    key: each.name,
    device: deviceOf(each.device),
    supported: [],
  }));
}

/** Where the operations run with another choice of compute units. */
function* devicesWith(plan: CliPlan, locator: Locator): Job<DeviceColumn> {
  const entries = entriesOf(plan);
  const locations = yield* locator.locateAll(entries.map(({ key }) => key));
  const column = new DeviceColumn({ title: `Device (${plan.units})` });
  settle(entries, locations, locator).forEach((id, i) => column.add(id, entries[i].device));
  return column;
}

/** Names repeat between functions and partitions. The entries that fit only one tell which is meant. */
function settle(
  entries: readonly Entry[],
  locations: readonly Location[],
  { model }: Locator,
): OperationId[] {
  const graphOf = (id: OperationId): number => model.operations[id].graph;
  const meant = new Set(locations.flatMap(({ ids, error }) => (error ? [] : ids.map(graphOf))));
  return locations.map(({ ids }, i) => {
    const near = ids.filter((id) => meant.has(graphOf(id)));
    return entries[i].id ?? (near.length === 1 ? near[0] : NONE);
  });
}

/** A list of records, alone or under a key; or records by their debug symbols. */
function recordsOf(json: unknown): [key: string, record: JsonObject][] {
  const isRecord = (value: unknown): boolean =>
    isObject(value) && ('preferredComputeUnit' in value || 'supportedComputeUnits' in value);
  if (isRecord(json)) return [['', asObject(json)]];
  const members = Object.entries(asObject(json));
  const list = Array.isArray(json) ? json : members.map(([, each]) => each).find(Array.isArray);
  if (list) return list.map((record) => ['', asObject(record)]);
  return members.flatMap(([key, each]) => (isRecord(each) ? [[key, asObject(each)]] : []));
}

function entryOf(key: string, event: JsonObject, subject: string): Entry {
  // An event of an ETDump holds the record as its metadata.
  const record = { ...event, ...asObject(event.metadata) };
  const { path, estimatedCost: cost = null } = record;
  if (cost !== null && !(typeof cost === 'number' && cost >= 0)) {
    throw new InputError(`${subject} has ${JSON.stringify(cost)} as its estimatedCost`);
  }
  const [output] = asArray(record.outputNames).map(asString);
  const symbol =
    output && record.operatorName ? `${output}:${asString(record.operatorName)}` : output;
  const pathText = typeof path === 'object' && path ? JSON.stringify(path) : asString(path);
  const text = pathText || key || asString(record.name) || symbol;
  if (!text) throw new InputError(`${subject} has no path and no output name`);

  const usage = asObject(record.deviceUsage);
  return {
    key: text,
    name: /.*"(?:outputName|Output|name)":"([^"]+)"/.exec(text)?.[1] ?? text,
    device: deviceOf(usage.preferred ?? record.preferredComputeUnit),
    supported: asArray(usage.supported ?? record.supportedComputeUnits)
      .map(deviceOf)
      .sort(),
    cost,
  };
}

/** Reads a device's name from `"NE"` or `{"neuralEngine": {…}}`. */
function deviceOf(json: unknown): string {
  const name = asString(json) || (Object.keys(asObject(json)).at(0) ?? '');
  return DEVICES.get(name.toLowerCase()) ?? name;
}
