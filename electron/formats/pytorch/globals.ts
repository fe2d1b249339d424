// Loading a pickle in Python imports the globals that it names, and may call any of them.
import { listFirst } from '../../contract/wording';
import { bufferSource, prefixOf, type ByteSource } from '../../io/byte-source';
import type { ListedFolder } from '../../io/folder';
import { InputError, unlessRefused } from '../../io/input-error';
import { checkLimit } from '../../io/limits';
import { Unpickler } from '../../io/pickle/unpickle';
import { isZip, openZip } from '../../io/zip';
import type { Job } from '../../model/job';
import type { Loading } from '../../model/loading';
import { isLegacy } from './format';
import { LEGACY_PICKLES } from './pickles';

const MAX_NAMES = 3;
const MAX_REFUSED_BYTES = 1 << 20;

const anyOf = (names: string): string => `(${names.trim().split(/\s+/).join('|')})`;

/** These only make data, whatever they are passed. No pattern lets a name lead on through a dot. */
const HARMLESS = new RegExp(
  `^${anyOf(String.raw`
    torch\._utils\._rebuild_${anyOf(`tensor(_v[23])? parameter(_with_state)? qtensor sparse_tensor nested_tensor
      meta_tensor_no_storage wrapper_subclass device_tensor_from_(cpu_tensor|numpy)`)}
    torch\._tensor\._rebuild_from_type(_v2)? torch\.serialization\._get_layout
    torch\.(cuda\.)?${anyOf('Double Float Half BFloat16 Long Int Short Char Byte Bool Complex(Float|Double) QU?Int[0-9x]+')}(Storage|Tensor)
    torch\.(storage\.)?(Typed|Untyped)Storage torch\.(Size|Tensor|device) torch\.nn\.parameter\.Parameter
    torch\.(b?float|complex|q?u?int)\d+(x\d|_e\dm\d\w*)? torch\.bool torch\.torch_version\.TorchVersion
    torch\.per_(tensor|channel)_(affine|symmetric)(_float_qparams)?
    torch\.jit\._pickle\.(build_(int|double|bool|tensor)list|restore_type_tag)
    torch\.nn\.modules\.[a-z]+\.[A-Z][A-Za-z0-9]{2,}
    torch\.(nn\.functional|_C\._nn)\.(relu|gelu|silu)
    collections\.(OrderedDict|Counter|defaultdict|deque) argparse\.Namespace types\.SimpleNamespace
    builtins\.${anyOf('set frozenset list tuple dict int long float bool complex str unicode bytes bytearray slice range object')}
    _codecs\.encode copyreg\._reconstructor datetime\.(datetime|date|time|timedelta|timezone)
    pathlib\.(_local\.)?(Pure)?(Posix|Windows)?Path
    numpy\.(dtype|ndarray) numpy\._?core\.(multiarray\.(_reconstruct|scalar)|numeric\._frombuffer)
  `)}$`,
);

/** TorchScript defines these in the archive itself, and Python never imports them. */
const OWN_CLASS = /^__torch__\./;

export interface Pickles {
  /** The model's own files, by name. */
  readonly files: ReadonlyMap<string, ByteSource>;
  /** The entries of its archive that are pickles or checkpoints, although they are not named so. */
  readonly pickled?: readonly string[];
  readonly hasOwnClasses?: boolean;
  /** The other parts of the model that Python would run. */
  readonly unexamined?: readonly string[];
}

/** Goes through every pickle of a model, those that reading it did not need included. */
export function* examine({
  files,
  pickled = [],
  hasOwnClasses,
  unexamined = [],
}: Pickles): Job<Loading> {
  const globals = new Set<string>();
  const failures: Loading['failures'][number][] = [];

  function* visit(name: string, file: ByteSource, depth: number): Job<void> {
    yield 0;
    const fail = ({ message }: InputError): undefined =>
      void failures.push({ name, reason: message });
    const archive = unlessRefused(() => scan(file, depth), fail);
    // Which of two entries with one name is loaded depends on the zip library.
    for (const path of archive?.repeatedPaths ?? [])
      fail(new InputError(`it has two entries named “${path}”`));
    if (!archive) return;
    const named = archive.paths.filter((path) => /[._]pkl$|\.pt$/i.test(path));
    for (const path of new Set(depth === 0 ? [...named, ...pickled] : named)) {
      const member = unlessRefused(() => archive.open(path), fail);
      if (member) yield* visit(path, member, depth + 1);
    }
  }

  /** Gives the entries of an archive, and notes the globals of anything else. */
  function scan(file: ByteSource, depth: number): ListedFolder | undefined {
    if (isZip(file)) {
      checkLimit('archiveDepth', depth + 1);
      return openZip(file);
    }
    const unpickler = new Unpickler(file, globals);
    const count = file.size === 0 ? 0 : isLegacy(file) ? LEGACY_PICKLES : 1;
    for (let i = 0; i < count; i++) unpickler.next();
    return undefined;
  }

  for (const [name, file] of files) yield* visit(name, file, 0);
  const names = [...globals].filter((name) => !(hasOwnClasses && OWN_CLASS.test(name))).sort();
  return {
    globals: names.map((name) => ({ name, isHarmless: HARMLESS.test(name) })),
    failures,
    unexamined,
  };
}

/** A clause to end a refusal with, if any of the globals may do harm. */
function warningOf(globals: ReadonlySet<string>): string {
  const others = [...globals].filter((name) => !HARMLESS.test(name) && !OWN_CLASS.test(name));
  if (others.length === 0) return '';
  return `; loading it in Python could still call ${listFirst(others, MAX_NAMES)}`;
}

/** That clause for a file of pickles which is not read. Only its start is gone through. */
export function warningOfPickles(file: ByteSource): string {
  const globals = new Set<string>();
  const unpickler = new Unpickler(bufferSource(prefixOf(file, MAX_REFUSED_BYTES)), globals);
  // The end of the bytes is an error too.
  unlessRefused(() => {
    for (;;) unpickler.next();
  });
  return warningOf(globals);
}

/** Python makes its calls before it meets the damage in a pickle, so a refusal names them. */
export function namingGlobals<Result>(read: (globals: Set<string>) => Result): Result {
  const globals = new Set<string>();
  try {
    return read(globals);
  } catch (error) {
    if (error instanceof InputError) error.message += warningOf(globals);
    throw error;
  }
}
