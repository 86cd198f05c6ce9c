// An SDK that is only TypeScript sources gives the findings that the compiler's output for it gives.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withoutShortcuts } from '../../src/sdk/shortcuts/switch.js';
import { analyse, factsOf } from '../compare/api/trees.js';
import { PROJECT_ROOT } from '../support/releases.js';
import { scratchFolder } from '../support/scratch.js';

/** `pick` chooses between what the old release and the new one have. */
const sources = (pick) => ({
  'utilities.ts': 'export function getEnv(name: string): string { return name; }',
  'index.ts': `export const Box: typeof import("./box").Box = null as any;
export * from "./helpers";
const _module = { version: ${pick(1, 2)} };`,
  'box.ts': `import * as pulumi from "@pulumi/pulumi";
export class Box extends pulumi.${pick('Component', 'Custom')}Resource {
    /** @internal */
    public static readonly __pulumiType = 'demo:${pick('index', 'v2')}:Box';
    declare public /*out*/ readonly lid: pulumi.Output<outputs.storage.Lid>;
    /** @internal */
    public readonly ${pick('cache', 'memo')}!: string;
    constructor(name: string, args: BoxArgs, opts?: pulumi.CustomResourceOptions)
    constructor(name: string, argsOrState?: BoxArgs | BoxState, opts?: pulumi.CustomResourceOptions) {
        let resourceInputs: pulumi.Inputs = {};
        const args = argsOrState as BoxArgs | undefined;
        resourceInputs["size"] = (args?.size) ?? (<any>utilities.getEnv("SIZE") || ${pick(1, 2)});
        super(Box.__pulumiType, name, resourceInputs, opts);
    }
}
export interface BoxArgs { size?: pulumi.Input<number>; lid?: pulumi.Input<inputs.storage.Lid>; }`,
  'getBox.ts': `export function getBox(args: GetBoxArgs, opts?: pulumi.InvokeOptions): Promise<GetBoxResult> {
    return pulumi.runtime.invoke("demo:index:getBox", args, opts);
}
export interface GetBoxArgs { name${pick('?', '')}: string; }
export interface GetBoxResult { readonly id: string; }`,
  'helpers.ts': `function ${pick('hidden', 'concealed')}(): void {}
export function wrap(layers: number = 1${pick(', tape?: boolean', '')}): void {}
export class Label { constructor(${pick('public', 'private')} readonly text: string) {} }`,
  'config/vars.ts': `declare var exports: any;
const __config = new pulumi.Config("demo");
export declare const hosts: string[];
Object.defineProperty(exports, "hosts", { get() { return __config.getObject<string[]>("hosts") ?? "${pick('a', 'b')}"; } });`,
  'types/enums/index.ts': `export const Tier = { Small: "s", ${pick('Large: "l",', '')} } as const;
export type Tier = (typeof Tier)[keyof typeof Tier];`,
  'types/input.ts': `import * as pulumi from "@pulumi/pulumi";
export namespace storage {
    export interface Lid {
        depth?: pulumi.Input<number>;
    }
    export function lidProvideDefaults(val: Lid): Lid {
        return { ...val, depth: (val.depth) ?? ${pick(3, 4)} };
    }
}`,
  'types/output.ts': `export namespace storage {
    export interface Lid {
        depth: ${pick('number', 'string')};
    }
}`,
});
const [before, after] = [sources((old) => old), sources((_, current) => current)];

function compiled(files) {
  const compilerOptions = { outDir: 'bin', target: 'es2020', module: 'nodenext', declaration: true };
  const config = { compilerOptions: { ...compilerOptions, stripInternal: true, noCheck: true, types: [] } };
  const folder = scratchFolder({ ...files, 'tsconfig.json': JSON.stringify(config) });
  spawnSync(process.execPath, [join(PROJECT_ROOT, 'node_modules/typescript/bin/tsc'), '-p', folder]);
  const bin = join(folder, 'bin');
  const paths = readdirSync(bin, { recursive: true }).filter((path) => /\.[jt]s$/.test(path));
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(bin, path), 'utf8')]));
}

const FACTS = [
  'breaking became-required input getBox.name',
  'breaking enum-value-removed Tier.l',
  'breaking kind-changed Box component → custom resource',
  'breaking property-removed input wrap.tape',
  'breaking property-removed output Label.text',
  'breaking token-changed Box demo:index:Box → demo:v2:Box',
  'breaking type-changed output storage.Lid.depth number → string',
  'warning default-changed input Box.size $SIZE or 1 → $SIZE or 2',
  'warning default-changed input config.hosts "a" → "b"',
  'warning default-changed input storage.Lid.depth 3 → 4',
];

test('sources, their compiled form and one of each give the same findings', async () => {
  const [oldBuild, newBuild] = [compiled(before), compiled(after)];
  for (const pair of [
    [before, after],
    [oldBuild, newBuild],
    [oldBuild, after],
    [before, newBuild],
  ]) {
    const result = await analyse('npm', ...pair);
    expect([factsOf(result), result.unanalysed]).toEqual([FACTS, []]);
  }
});

test('a site names its line in the source, with shortcuts or without', async () => {
  const result = await analyse('npm', before, after);
  const { sites } = result.findings.find(({ rule }) => rule === 'token-changed');
  expect(sites).toMatchObject([{ file: 'box.ts', line: 4 }]);
  expect(await withoutShortcuts(() => analyse('npm', before, after))).toEqual(result);
});
