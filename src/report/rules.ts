interface RuleFacts {
  /** How a message introduces a finding. */
  title: string;
  /** Whether it concerns the SDK's API, or the way the package is built and installed. */
  area: 'api' | 'packaging';
  /** Whether a warning makes the release `problematic`. */
  suspicious?: true;
  /** Whether digests call it out as a type change. */
  retypes?: true;
}

/** Every rule. Among findings of one severity, earlier rules are listed first. */
const TABLE = {
  'install-script-changed': { title: 'Install script changed', area: 'packaging', suspicious: true },
  'install-script-missing': { title: 'Install script missing', area: 'packaging', suspicious: true },
  'plugin-source-changed': { title: 'Plugin source changed', area: 'packaging', suspicious: true },
  'plugin-version-mismatch': { title: 'Plugin version mismatch', area: 'packaging', suspicious: true },
  'unexpected-code': { title: 'Unexpected code', area: 'packaging', suspicious: true },
  'binary-added': { title: 'Binary added', area: 'packaging', suspicious: true },
  'record-mismatch': { title: 'RECORD mismatch', area: 'packaging', suspicious: true },
  'resource-removed': { title: 'Resource removed', area: 'api' },
  'function-removed': { title: 'Function removed', area: 'api' },
  'token-changed': { title: 'Token changed', area: 'api' },
  'property-removed': { title: 'Property removed', area: 'api' },
  'name-changed': { title: 'Renamed', area: 'api' },
  'enum-value-removed': { title: 'Enum value removed', area: 'api' },
  'type-changed': { title: 'Type changed', area: 'api', retypes: true },
  'became-required': { title: 'Now required', area: 'api' },
  'generator-rewrite': { title: 'SDK-wide type change', area: 'api', retypes: true },
  'replace-on-changes-changed': { title: 'Replacement triggers changed', area: 'api' },
  'default-changed': { title: 'Default changed', area: 'api' },
  'secret-changed': { title: 'Secrecy changed', area: 'api' },
  'parameter-moved': { title: 'Parameter moved', area: 'api' },
  'became-optional': { title: 'Now optional', area: 'api' },
  deprecated: { title: 'Deprecated', area: 'api' },
  'type-removed': { title: 'Type removed', area: 'api' },
  'undeclared-import': { title: 'Undeclared import', area: 'packaging' },
  'resource-added': { title: 'Resource added', area: 'api' },
  'function-added': { title: 'Function added', area: 'api' },
  'property-added': { title: 'Property added', area: 'api' },
  'enum-value-added': { title: 'Enum value added', area: 'api' },
  'runtime-floor-raised': { title: 'Minimum runtime raised', area: 'packaging' },
  'dependency-changed': { title: 'Dependency changed', area: 'packaging' },
} satisfies Record<string, RuleFacts>;

export type Rule = keyof typeof TABLE;

export const RULES: Record<Rule, RuleFacts> = TABLE;
export const RULE_NAMES = Object.keys(TABLE) as Rule[];
