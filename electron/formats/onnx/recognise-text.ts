import type { ByteSource } from '../../io/byte-source';
import type { TextPeek } from '../../io/protobuf/peek-text';
import { textPrefixOf } from '../../io/text';

/** What the outermost message of a file is. */
export type OnnxMessage = 'model' | 'graph' | 'tensor';

const PREFIX = 1 << 16;
const STRING_OR_COMMENT = /("[^"\r\n]*")|(?:#|\/\/).*/g;
const HEADER =
  /^<\s*(ir_version|opset_import|producer_\w+|domain|model_version|doc_string|metadata_props|overload)\s*:/;
/** A name, and then inputs that have a shape or are followed by the arrow. */
const SIGNATURE = /^("[^"]*"|[\w./:$-]+)\s*\(\s*([a-z]\w+\s*\[|(?!\()[^;]*?\)\s*=>\s*\()/;
const TENSOR_FIELD =
  /^(dims|data_(type|location)|segment|\w+_data|name|doc_string|metadata_props)$/;

/** What the outermost message is, if the file is ONNX as protobuf text or JSON. */
export function recogniseText(peek: TextPeek): OnnxMessage | undefined {
  // Ascend's compiler dumps its own graphs with ONNX's field names.
  if (peek.encoding === 'text' && peek.value('producer_name') === 'GE') return undefined;
  // So does MindIR, whose version is no number.
  if (/^\d+\.\d+\.\d+$/.test(peek.value('ir_version') ?? '')) return undefined;
  if (peek.has('ir_version') || peek.has('opset_import') || isGraph(peek, 'graph')) return 'model';
  if (isGraph(peek)) return 'graph';
  const names = peek.names();
  const isTensor = peek.has('data_type') && names.every((name) => TENSOR_FIELD.test(name));
  return isTensor && names.some((name) => /^dims$|_data$/.test(name)) ? 'tensor' : undefined;
}

/** Some writers of JSON sort the keys, and then weights may fill all that is looked at. */
function isGraph(peek: TextPeek, ...path: string[]): boolean {
  return (
    peek.has(...path, 'node', 'op_type') ||
    (peek.has(...path, 'node', 'attribute', 'name') && peek.has(...path, 'node', 'output')) ||
    peek.has(...path, 'initializer', 'data_type') ||
    peek.has(...path, 'input', 'type', 'tensor_type')
  );
}

/** Whether the file is in ONNX's own textual syntax. */
export function isOnnxSyntax(file: ByteSource): boolean {
  const text = textPrefixOf(file, PREFIX)?.toString() ?? '';
  const start = text.replace(STRING_OR_COMMENT, '$1').trimStart();
  return HEADER.test(start) || SIGNATURE.test(start);
}
