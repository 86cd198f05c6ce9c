// Finds each project's newest clear release by halving. It assumes that a break, once made, stays in later releases.

/** A `faulty` release is unfit in itself, as one that does not load is, and so says nothing of its neighbours. */
export type Fitness = 'clear' | 'blocked' | 'faulty';

/** Compares a release with the version in use, and gives its fitness for each project. */
export type Probe<Release, Project> = (release: Release, projects: Project[]) => Promise<Fitness[]>;

/** Beyond this many, faulty releases count as blocked, so that a fault which lasts does not cost a probe for each. */
const MAX_PASSED_OVER = 3;

/**
 * `releases` are lowest first. The projects are on one version, so they share a probe for as long as they agree.
 * One that no release was clear for is left out of the answer.
 */
export async function newestClear<Release, Project>(
  releases: Release[],
  projects: Project[],
  probe: Probe<Release, Project>,
  mayPassOver = MAX_PASSED_OVER,
): Promise<Map<Project, Release>> {
  const middle = Math.floor(releases.length / 2);
  const release = releases[middle];
  if (release === undefined || projects.length === 0) return new Map();
  const fitness = await probe(release, projects);
  const found = (...kinds: Fitness[]) => projects.filter((_, index) => kinds.some((kind) => kind === fitness[index]));
  const [clear, faulty] = [found('clear'), mayPassOver > 0 ? found('faulty') : []];
  const blocked = mayPassOver > 0 ? found('blocked') : found('blocked', 'faulty');
  const [below, above] = [releases.slice(0, middle), releases.slice(middle + 1)];
  return new Map([
    ...clear.map((project) => [project, release] as const),
    ...(await newestClear(above, clear, probe, mayPassOver)),
    ...(await newestClear(below, blocked, probe, mayPassOver)),
    ...(await newestClear([...below, ...above], faulty, probe, mayPassOver - 1)),
  ]);
}
