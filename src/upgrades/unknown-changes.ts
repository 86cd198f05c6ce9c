// What a pull request changes, and that may update a provider although no version can be read from it.
import { posix } from 'node:path';
import type { Gap, Project } from '../projects/inventory/project.js';
import { runtimeNamed } from '../projects/inventory/runtimes.js';
import { textOrNothing } from '../projects/program/files.js';
import type { PullRequest } from './updates.js';

// pulumi-aws, Pulumi.Aws, com.pulumi:aws; but not com.pulumi:pulumi
const PROVIDER = /pulumi(?:verse)?[-_.:](?!pulumi|fsharp|automation)[a-z]/i;
const VERSION = /\d\.\d/;
/** Files of variables, which can hold a provider's version without naming the provider: `awsVersion=6.1.0`. */
const VARIABLES = /\.(?:properties|props)$/;

export function unknownChangesIn(project: Project, pullRequest: PullRequest): Gap[] {
  const { repository, base } = pullRequest;
  const withoutTwin = repository.versions.withoutTwin(project);
  const earlier = new Set(base.providersWithoutTwin(project).map(({ name, range }) => `${name} ${range}`));
  const moved = withoutTwin
    .filter(({ name, range }) => !earlier.has(`${name} ${range}`))
    .map(({ file, name }) => ({ file, reason: `${name} changes, and its package on npm is not known` }));
  // A manifest that no longer parses shows no packages, and so no update.
  const showsNothing = project.packages.length + withoutTwin.length === 0;
  const spoiled = showsNothing ? project.gaps.filter(({ file }) => base.isChanged(file)) : [];
  const lacksVersion = project.packages.some(({ current }) => current === null);
  const changesVariables = (file: string) => lacksVersion && VARIABLES.test(file) && base.isChanged(file);
  const unread = unreadManifestsOf(project, pullRequest)
    .filter((file) => changesVariables(file) || changesProviders(file, pullRequest))
    .map((file) => ({ file, reason: "It may change a provider's version, in a way that is not read" }));
  return [...moved, ...spoiled, ...unread];
}

/** The project's own, and those outside every project. */
function unreadManifestsOf({ path, runtime, program, packages }: Project, { repository }: PullRequest): string[] {
  const { otherManifests } = runtimeNamed(runtime);
  const unknown = packages.filter(({ current }) => current === null);
  // A program that is read shows all its providers.
  if (!otherManifests || (program && unknown.length === 0)) return [];
  const isRead = (file: string) =>
    packages.some(({ source }) => source === file) && !unknown.some(({ source }) => source === file);
  const isInReach = (file: string) => {
    const owner = repository.versions.manifests.projectAround(posix.dirname(file));
    return !owner || posix.dirname(owner.file) === path;
  };
  return repository.files.paths.filter((file) => otherManifests.test(file) && !isRead(file) && isInReach(file));
}

/** Where a line names a provider without its version, any other line may give that. */
function changesProviders(file: string, { repository, base }: PullRequest): boolean {
  const linesOf = (text: string) => text.split('\n').filter((line) => PROVIDER.test(line));
  const after = linesOf(textOrNothing(repository.files, file));
  if (after.length === 0) return false;
  const before = linesOf(base.textOf(file));
  if (before.length === 0) return false;
  return after.every((line) => VERSION.test(line))
    ? after.some((line) => !before.includes(line))
    : base.isChanged(file);
}
