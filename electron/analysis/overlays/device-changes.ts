import { NONE, type Model, type OperationId } from '../../model/model';
import type { DeviceChange } from './result';

/** Data is followed through operations without a device, such as those fused into another. */
export function deviceChangesOf(
  { operations, values }: Model,
  devices: ReadonlyMap<OperationId, string>,
): DeviceChange[] {
  const readersOf = (id: OperationId): Set<OperationId> =>
    new Set(operations[id].outputs.flatMap((value) => (value === NONE ? [] : values[value].users)));

  const changes: DeviceChange[] = [];
  const names = new Set(devices.values());
  for (const fromDevice of names.size > 1 ? names : []) {
    const passed = new Set<OperationId>();
    for (const [from, device] of devices) {
      if (device !== fromDevice) continue;
      const reached = readersOf(from);
      for (const to of reached) {
        const toDevice = devices.get(to);
        if (toDevice === undefined && !passed.has(to)) {
          passed.add(to);
          for (const reader of readersOf(to)) reached.add(reader);
        } else if (toDevice !== undefined && toDevice !== fromDevice) {
          changes.push({ from, to, fromDevice, toDevice });
        }
      }
    }
  }
  return changes.sort((a, b) => a.to - b.to || a.from - b.from);
}
