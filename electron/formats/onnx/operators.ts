import families from '#resources/operators/onnx-families.json';
import signaturesText from '#resources/operators/onnx-signatures.json?raw';
import type { OperatorKind } from '../../contract/operator-kind';
import type { Attribute, AttributeValue } from '../../model/attribute';
import { cached } from '../../model/memoize';
import type { Operator, OperatorError, OperatorTrait } from '../../model/operator';
import { toParameter } from '../operator-table';
import { standardAttribute } from './attributes';
import { mappingOf } from './mapping';
import type { OpsetProto } from './messages';
import { STANDARD_DOMAIN, type OnnxOperator } from './opset';

/** An operator from one version on. A parameter that ends in `...` is variadic. */
interface Signature {
  since: number;
  inputs: string[];
  outputs: string[];
  defaults?: Record<string, AttributeValue>;
  /** ONNX Runtime defines it, rather than the standard. */
  runtime?: boolean;
  deprecated?: boolean;
}

interface Description {
  summary?: string;
  trait?: OperatorTrait;
  caption?: string;
}

/** The signatures by `domain:name`, oldest version first. */
const SIGNATURES = new Map(
  Object.entries(JSON.parse(signaturesText) as Record<string, Signature[]>),
);

const DESCRIPTIONS = new Map(
  Object.entries(families as Record<string, Record<string, Description>>).flatMap(
    ([kind, members]) =>
      Object.entries(members).map(
        ([name, description]) => [name, { ...description, kind: kind as OperatorKind }] as const,
      ),
  ),
);

/** The domains whose operators are all in the table, with the last version that it covers. */
const LATEST_OPSETS = new Map([
  [STANDARD_DOMAIN, 27],
  ['ai.onnx.ml', 5],
]);

/** Files spell the standard domain both as an empty string and by its name. */
export function domainName(domain: string | null | undefined): string {
  return domain || STANDARD_DOMAIN;
}

/** The operators that a model or a function imports. */
export class Opsets {
  private readonly versions: Map<string, number | undefined>;
  private readonly operatorsOf = cached((domain: string) =>
    cached((name: string) => this.describe(domain, name)),
  );

  /** Lone graphs, and models from before IR 3, have no imports. */
  constructor(
    imports: readonly OpsetProto[],
    private readonly needsImports = true,
  ) {
    this.versions = new Map(
      imports.map(({ domain, version }) => [domainName(domain), version?.toNumber()]),
    );
  }

  versionOf(domain: string): number | undefined {
    return this.versions.get(domain);
  }

  operator(domain: string, name: string): Operator {
    return this.operatorsOf(domain)(name);
  }

  private describe(domain: string, name: string): OnnxOperator {
    // Real files lack the import for a domain that they use; then the newest version applies.
    const version = this.versions.get(domain) ?? Infinity;
    const signatures = SIGNATURES.get(`${domain}:${name}`);
    const signature = signatures?.findLast(({ since }) => since <= version);
    const family = {
      name,
      kind: 'other' as const,
      ...(signatures && DESCRIPTIONS.get(name)),
      domain,
      opset: version,
      mapping: mappingOf(domain, name),
      isUnversioned: signature?.runtime ?? false,
      hasSchema: signature !== undefined && this.isVersionKnown(domain),
      error: this.versions.has(domain)
        ? errorOf(domain, name, version)
        : this.missingImport(domain, name),
    };
    if (!signature) return { ...family, inputs: [], outputs: [], defaults: [], origin: domain };
    return {
      ...family,
      inputs: signature.inputs.map(toParameter),
      outputs: signature.outputs.map(toParameter),
      defaults: Object.entries(signature.defaults ?? {}).map((entry) =>
        toDefault(domain, ...entry),
      ),
      origin: `${domain} v${signature.since}`,
      documentationUrl: signature.runtime ? undefined : documentationUrl(domain, name),
    };
  }

  private isVersionKnown(domain: string): boolean {
    const version = this.versions.get(domain);
    if (version === undefined) return this.versions.size > 0;
    return version <= (LATEST_OPSETS.get(domain) ?? Infinity);
  }

  /** ONNX Runtime imports the domains that it knows by itself, if the model imports any. */
  private missingImport(domain: string, name: string): OperatorError {
    const isImplied = this.versions.size > 0 && SIGNATURES.has(`${domain}:${name}`);
    const message = `${name} is from ${domain}, which is not imported`;
    return { kind: 'not-imported', message, isTolerated: isImplied || !this.needsImports };
  }
}

function errorOf(domain: string, name: string, version: number): OperatorError | undefined {
  const signatures = SIGNATURES.get(`${domain}:${name}`);
  if (!signatures) {
    if (version > (LATEST_OPSETS.get(domain) ?? -Infinity)) return undefined;
    return { kind: 'unknown', message: `${domain} has no operator ${name}` };
  }
  const imported = `and opset ${version} is imported`;
  const signature = signatures.findLast(({ since }) => since <= version);
  if (!signature) {
    const message = `${name} came with opset ${signatures[0].since} of ${domain}, ${imported}`;
    return { kind: 'too-new', message };
  }
  if (!signature.deprecated) return undefined;
  const message = `${name} is deprecated in opset ${signature.since} of ${domain}, ${imported}`;
  // ONNX Runtime still runs GroupNormalization's first version, which was retired late.
  return { kind: 'deprecated', message, isTolerated: name === 'GroupNormalization' };
}

/** The table spells a float with the fewest digits; a file that states it holds the float32. */
function toDefault(domain: string, name: string, value: AttributeValue): Attribute {
  if (typeof value === 'number' && !Number.isSafeInteger(value)) {
    return { name, value: Math.fround(value), isFloat32: true };
  }
  return domain === STANDARD_DOMAIN ? standardAttribute(name, value) : { name, value };
}

function documentationUrl(domain: string, name: string): string {
  const prefix = domain === STANDARD_DOMAIN ? '' : domain.replaceAll('.', '');
  return `https://onnx.ai/onnx/operators/onnx_${prefix}_${name}.html`;
}
