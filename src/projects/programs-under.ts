// What `diff --project` searches in a folder, which may hold projects in several languages.
import { posix } from 'node:path';
import { ECOSYSTEMS } from '../ecosystems/ecosystems.js';
import { shortName } from '../ecosystems/package.js';
import type { ReportPackage, Unanalysed } from '../report/report.js';
import { RUNTIME_OF, runtimeNamed } from './inventory/runtimes.js';
import { openVersions } from './inventory/versions.js';
import { textOrNothing } from './program/files.js';
import { foldersAround } from './program/imports.js';
import type { Program } from './program/program.js';
import type { PulumiProject } from './program/pulumi-projects.js';
import type { RepositoryCode } from './program/repository-code.js';

/** The code and the manifests of the runtimes whose programs are not read. */
const UNREAD_FILES = new Map([
  ['go', /\.go$|(?:^|\/)go\.mod$/],
  ['dotnet', /\.(?:(?:cs|fs|vb)(?:proj)?|props)$/],
  ['java', /\.(?:java|kts?|scala|groovy|gradle|sbt)$|(?:^|\/)pom\.xml$|\.versions\.toml$/],
]);

/** `gaps` has the projects and libraries that may use the provider, and are not searched. */
export async function programsUnder(
  code: RepositoryCode,
  ref: ReportPackage,
): Promise<{ programs: Program[]; gaps: Unanalysed[] }> {
  const provider = ref.provider ?? shortName(ref);
  const { language } = ECOSYSTEMS[ref.registry];
  // A file that is too broken to give its runtime may still be a YAML program.
  const isYaml = ({ runtime, file }: PulumiProject) =>
    runtime ? runtime === 'yaml' : /^resources:/m.test(textOrNothing(code.files, file));
  const mayBeInLanguage = (project: PulumiProject) =>
    project.runtime ? runtimeNamed(project.runtime).language === language : !isYaml(project);
  const program = await code.wholeProgram(language, mayBeInLanguage);
  const yaml = await code.wholeProgram('yaml', isYaml);
  const gaps = [
    ...code.projects.all.flatMap((project) => unreadProject(project, provider, code) ?? []),
    ...librariesOutside(program, ref, code),
  ];
  if (ref.registry === runtimeNamed('yaml').registry) return { programs: [program, yaml], gaps };

  const yamlFiles = yaml.packages.find((named) => shortName(named) === provider)?.files ?? [];
  const reason = "YAML programs are searched only in a comparison of the provider's npm package";
  return { programs: [program], gaps: [...gaps, ...yamlFiles.map((file) => ({ file, reason }))] };
}

/** A library of the repository looks like an installed package where the folder does not hold it. */
function librariesOutside({ packages }: Program, ref: ReportPackage, code: RepositoryCode): Unanalysed[] {
  const versions = openVersions(code.files);
  return packages.flatMap(({ registry, name, files }) => {
    const isLibraryFor = (file: string) =>
      versions.installationAt(RUNTIME_OF[registry], posix.dirname(file)).find(name).found === 'own code';
    const file = name === ref.name ? undefined : files.find(isLibraryFor);
    return file ? { file, reason: `It imports ${name} from outside the folder. Name a folder that holds both` } : [];
  });
}

function unreadProject(project: PulumiProject, provider: string, code: RepositoryCode): Unanalysed | undefined {
  const { file, runtime } = project;
  if (!runtime) return undefined;
  const { language, label } = runtimeNamed(runtime);
  const pattern = UNREAD_FILES.get(runtime);
  if (language || (pattern && !mayUse(project, pattern, provider, code))) return undefined;
  return { file, reason: `${label} programs are not read` };
}

/** A project is cleared only if it has files of its language, and neither they nor a manifest above name the provider. */
function mayUse(
  { path, codeFolder }: PulumiProject,
  filePattern: RegExp,
  provider: string,
  code: RepositoryCode,
): boolean {
  const { projects, files } = code;
  const isRelevant = (file: string) => filePattern.test(file);
  const own = projects.filesBelow(codeFolder, path).filter(isRelevant);
  const above = [...foldersAround(path).flatMap((folder) => projects.filesIn(folder)), ...files.pathsAbove];
  // pulumi-azure-native-sdk/, Pulumi.AzureNative, com.pulumi:azure-native, com.pulumi.azurenative; not pulumi-awsx for aws
  const name = provider.split(/[^a-z\d]+/i).join('-?');
  const mention = new RegExp(`pulumi(?:verse)?(?:[-.:]|</groupId>\\s*<artifactId>)${name}(?:-sdk)?(?![\\w-])`, 'i');
  // <ProjectReference Include="../Shared/Shared.csproj" />, project(":shared")
  const mayHideIt = (text: string) => mention.test(text) || /<ProjectReference|\bproject\(/.test(text);
  return (
    own.length === 0 || [...own, ...above.filter(isRelevant)].some((file) => mayHideIt(textOrNothing(files, file)))
  );
}
