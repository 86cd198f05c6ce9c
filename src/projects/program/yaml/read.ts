// A Pulumi YAML program.
import { type PackageRef, packageRef } from '../../../ecosystems/package.js';
import type { Module } from '../expression.js';
import { VariableScope } from '../scope.js';

export interface YamlModule extends Module {
  /** The npm package of each provider that it names. */
  packages: PackageRef[];
}

export function yamlProgramsAmong(paths: string[]): string[] {
  return paths.filter((path) => /(?:^|\/)(?:Pulumi|Main)\.ya?ml$/.test(path));
}

export function readYamlProgram(file: string, text: string): YamlModule {
  const providers = [...text.matchAll(/type: +(?:pulumi:providers:([\w-]+)|([\w-]+):)/g)].map(([, a, b]) => a ?? b);
  const packages = providers.map((provider) => packageRef('npm', `@pulumi/${provider}`));
  return { file, body: [], exports: new VariableScope().temporary(), packages, problem: 'YAML programs are not read' };
}
