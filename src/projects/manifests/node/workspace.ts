// What the root of a workspace decides for its members. Each package manager has its own place for it.
import { z } from 'zod';
import { type DependencyFile, readDependencyText, readStructured, tableOf } from '../dependency.js';
import { parseLastYamlDocument } from '../yaml.js';

export interface WorkspaceSettings {
  /** Patterns of folders: `infra/*`, `!infra/old`. */
  members: string[];
  /** The ranges that `catalog:NAME` stands for. A bare `catalog:` means the one named `default`. */
  catalogs: Map<string, Map<string, string>>;
  /** Ranges that replace whatever a member asks for. */
  overrides: Map<string, string>;
}

const Patterns = z.array(z.string()).catch([]);
const Catalogs = z.object({ catalog: tableOf(z.string()).catch({}), catalogs: tableOf(tableOf(z.string())).catch({}) });
const Overrides = tableOf(z.unknown()).catch({});

export const WorkspaceFields = Catalogs.extend({
  packages: Patterns,
  workspaces: z.preprocess(
    (value) => (Array.isArray(value) ? { packages: value } : value || {}),
    Catalogs.extend({ packages: Patterns }),
  ),
  overrides: Overrides,
  resolutions: Overrides,
  pnpm: z.object({ overrides: Overrides }).catch({ overrides: {} }),
});

export function workspaceSettings(fields: z.infer<typeof WorkspaceFields>): WorkspaceSettings {
  const { workspaces } = fields;
  const catalogs = {
    default: { ...fields.catalog, ...workspaces.catalog },
    ...fields.catalogs,
    ...workspaces.catalogs,
  };
  const overrides = Object.entries({ ...fields.resolutions, ...fields.overrides, ...fields.pnpm.overrides });
  return {
    members: [...fields.packages, ...workspaces.packages],
    catalogs: new Map(Object.entries(catalogs).map(([name, ranges]) => [name, new Map(Object.entries(ranges))])),
    // A table overrides only what lies below a package, and `$name` repeats the root's own range.
    overrides: new Map(
      overrides.flatMap(([key, range]) =>
        typeof range === 'string' && !range.startsWith('$') ? [[key.replace(/^\*\*\//, ''), range]] : [],
      ),
    ),
  };
}

/** `pnpm-workspace.yaml` or `.yarnrc.yml`, either of which may be empty. */
export function readWorkspaceYaml(file: DependencyFile): WorkspaceSettings {
  const isEmpty = readDependencyText(file).trim() === '';
  const Fields = z.preprocess((value) => value || {}, WorkspaceFields);
  return workspaceSettings(isEmpty ? Fields.parse({}) : readStructured(file, parseLastYamlDocument, Fields));
}
