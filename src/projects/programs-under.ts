// What `diff --project` searches in a folder, which may hold projects in several languages.
import { ECOSYSTEMS } from '../ecosystems/ecosystems.js';
import { shortName } from '../ecosystems/package.js';
import type { ReportPackage, Unanalysed } from '../report/report.js';
import { type ProjectFiles, textOrNothing } from './program/files.js';
import { foldersAround } from './program/imports.js';
import { PROGRAM_LANGUAGES } from './program/languages.js';
import type { Program } from './program/program.js';
import type { PulumiProject } from './program/pulumi-projects.js';
import { openRepositoryCode, type RepositoryCode } from './program/repository-code.js';

interface UnreadLanguage {
  label: string;
  /** Its code and its manifests. */
  files: RegExp;
}

/** By the runtime that `Pulumi.yaml` names. */
const UNREAD_LANGUAGES = new Map<string, UnreadLanguage>([
  ['go', { label: 'Go', files: /\.go$|(?:^|\/)go\.mod$/ }],
  ['dotnet', { label: '.NET', files: /\.(?:(?:cs|fs|vb)(?:proj)?|props)$/ }],
  ['java', { label: 'Java', files: /\.(?:java|kts?|scala|groovy|gradle|sbt)$|(?:^|\/)pom\.xml$|\.versions\.toml$/ }],
]);
const READ_RUNTIMES = ['yaml', ...Object.values(PROGRAM_LANGUAGES).flatMap(({ runtimes }) => runtimes)];

/** `gaps` has the projects that may use the provider, and are not searched. */
export async function programsUnder(
  files: ProjectFiles,
  ref: ReportPackage,
): Promise<{ programs: Program[]; gaps: Unanalysed[] }> {
  const code = openRepositoryCode(files);
  const provider = ref.provider ?? shortName(ref);
  const program = await code.wholeProgram(ECOSYSTEMS[ref.registry].language);
  const yaml = await code.wholeProgram('yaml');
  const gaps = code.projects.all.flatMap((project) => unreadProject(project, provider, code) ?? []);
  if (ref.registry === 'npm') return { programs: [program, yaml], gaps };

  const yamlFiles = yaml.packages.find((named) => shortName(named) === provider)?.files ?? [];
  const reason = "YAML programs are searched only in a comparison of the provider's npm package";
  return { programs: [program], gaps: [...gaps, ...yamlFiles.map((file) => ({ file, reason }))] };
}

function unreadProject(project: PulumiProject, provider: string, code: RepositoryCode): Unanalysed | undefined {
  const { file, runtime } = project;
  if (!runtime || READ_RUNTIMES.includes(runtime)) return undefined;
  const language = UNREAD_LANGUAGES.get(runtime);
  if (!language) return { file, reason: `Programs for the runtime ${runtime} are not read` };
  return mayUse(project, language, provider, code)
    ? { file, reason: `${language.label} programs are not read` }
    : undefined;
}

/** A project is cleared only if it has files of its language, and neither they nor a manifest above name the provider. */
function mayUse(
  { path, codeFolder }: PulumiProject,
  language: UnreadLanguage,
  provider: string,
  code: RepositoryCode,
): boolean {
  const { projects, files } = code;
  const isRelevant = (file: string) => language.files.test(file);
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
