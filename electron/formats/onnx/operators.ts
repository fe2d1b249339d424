import families from '#resources/operators/onnx-families.json';
import signaturesText from '#resources/operators/onnx-signatures.json?raw';
import type { OperatorKind } from '../../contract/operator-kind';
import type { Attribute, AttributeValue } from '../../model/attribute';
import type { Operator, OperatorTrait, Parameter } from '../../model/operator';
import { standardAttribute } from './attributes';
import type { OpsetProto } from './messages';

/** An operator from one version on. A parameter that ends in `...` is variadic. */
interface Signature {
  since: number;
  inputs: string[];
  outputs: string[];
  defaults?: Record<string, AttributeValue>;
  /** ONNX Runtime defines it, rather than the standard. */
  runtime?: boolean;
}

interface Description {
  summary?: string;
  trait?: OperatorTrait;
  caption?: string;
}

/** By `domain:name`, oldest version first. */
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

export const STANDARD_DOMAIN = 'ai.onnx';

/** Files spell the standard domain both as an empty string and by its name. */
export function domainName(domain: string | null | undefined): string {
  return domain || STANDARD_DOMAIN;
}

/** The operators that a model or a function imports. */
export class Opsets {
  private readonly versions: Map<string, number | undefined>;
  private readonly known = new Map<string, Map<string, Operator>>();

  constructor(imports: readonly OpsetProto[]) {
    this.versions = new Map(
      imports.map(({ domain, version }) => [domainName(domain), version?.toNumber()]),
    );
  }

  versionOf(domain: string): number | undefined {
    return this.versions.get(domain);
  }

  operator(domain: string, name: string): Operator {
    let inDomain = this.known.get(domain);
    if (!inDomain) this.known.set(domain, (inDomain = new Map()));
    let operator = inDomain.get(name);
    if (!operator) inDomain.set(name, (operator = this.describe(domain, name)));
    return operator;
  }

  private describe(domain: string, name: string): Operator {
    // Real files lack the import for a domain that they use; then the newest version applies.
    const version = this.versions.get(domain) ?? Infinity;
    const signatures = SIGNATURES.get(`${domain}:${name}`);
    const signature = signatures?.findLast(({ since }) => since <= version);
    const family = { name, kind: 'other' as const, ...(signatures && DESCRIPTIONS.get(name)) };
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
}

function toParameter(spelling: string): Parameter {
  return spelling.endsWith('...')
    ? { name: spelling.slice(0, -3), isVariadic: true }
    : { name: spelling };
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
