// Tensors that keep their data in files beside the model.
import { DATA_FIELDS, DataLocation, type TensorProto } from '../../formats/onnx/messages';
import { externalBytes, externalPlace } from '../../formats/onnx/tensors';
import type { Folder } from '../../io/folder';
import type { RawMessage } from '../../io/protobuf/raw-message';
import type { Chunk } from '../protobuf/chunks';
import { drop, inside, rewrite, type Rule } from '../protobuf/rewrite';

/** The rules that leave a tensor without its data, wherever that is. */
export const WITHOUT_DATA = { rawData: drop, externalData: drop, dataLocation: drop };

/** All of a tensor but its data, if that is in another file. */
export function externalHeader(tensor: RawMessage): TensorProto | undefined {
  const header: TensorProto = tensor.decode(({ name }) => !DATA_FIELDS.some((is) => is === name));
  return header.dataLocation === DataLocation.EXTERNAL ? header : undefined;
}

/** The rule that applies `ruleFor` to each external tensor in a field, at any depth. */
export function forExternalTensors(ruleFor: (header: TensorProto) => Rule | undefined): Rule {
  const rule: Rule = (field, index): readonly Chunk[] | undefined => {
    const message = field.mayContain('location') ? field.message : undefined;
    if (message?.type.name !== 'TensorProto') return message && inside(rule)(field, index);
    const header = externalHeader(message);
    return header && ruleFor(header)?.(field, index);
  };
  return rule;
}

/** The rule that brings the data of external tensors into the model. */
export function inlineExternal(folder: Folder): Rule {
  return forExternalTensors((header) =>
    inside(WITHOUT_DATA, { rawData: externalBytes(header, folder) }),
  );
}

/** The files that a model's tensors name, as it spells them. */
export function externalFiles(model: RawMessage): string[] {
  const files = new Set<string>();
  rewrite(
    model,
    forExternalTensors((header) => void files.add(externalPlace(header).location)),
  );
  return [...files];
}
