import { ECOSYSTEMS } from '../ecosystems/ecosystems.js';
import { type PackageRef, packageId } from '../ecosystems/package.js';
import { InputError } from '../support/errors.js';
import { type ProjectFiles, textOrNothing } from './program/files.js';
import { PROGRAM_LANGUAGES } from './program/languages.js';
import { readYamlProgram, yamlProgramsAmong } from './program/yaml/read.js';

/** Of a provider's packages, the one that the project is written against; the first, if nothing tells. */
export function packageUsedBy(project: ProjectFiles, refs: [PackageRef, ...PackageRef[]]): PackageRef {
  const candidates = refs.filter((ref) => languageOf(ref).sourcesOf(project).length > 0);
  // A project may keep the code of its applications too, in any language.
  const used = candidates.filter((ref) => mentions(project, ref));
  const twin = used.length === 0 && refs.find((ref) => isNamedInYaml(project, ref));
  if (twin) return twin;
  if (used.length <= 1) return used[0] ?? candidates[0] ?? refs[0];
  const names = used.map(({ name }) => name).join(' and ');
  throw new InputError(`${project.folder} uses ${names}. Run diff once for each, by that name.`);
}

function isNamedInYaml(project: ProjectFiles, ref: PackageRef): boolean {
  return yamlProgramsAmong(project.paths).some((file) =>
    readYamlProgram(file, textOrNothing(project, file)).packages.some((named) => packageId(named) === packageId(ref)),
  );
}

function languageOf({ registry }: PackageRef) {
  return PROGRAM_LANGUAGES[ECOSYSTEMS[registry].language];
}

function mentions(project: ProjectFiles, ref: PackageRef): boolean {
  const language = languageOf(ref);
  const sources = language.sourcesOf(project);
  const { inSources, inConfigs } = language.spellingsOf(ref.name);
  const isIn = (files: string[], name: string) => {
    // `@pulumi/aws`, but not `@pulumi/awsx` or `@pulumi/aws-native`.
    const pattern = new RegExp(`${name}(?![\\w-])`);
    return files.some((file) => pattern.test(textOrNothing(project, file)));
  };
  return isIn(sources, inSources) || (inConfigs !== undefined && isIn(language.configsOf(project, sources), inConfigs));
}
