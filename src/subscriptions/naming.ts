// The name of a subscription that `subscribe` makes without `--name`.
import { basename, dirname } from 'node:path';
import type { Subscription } from '../alerts/subscription.js';
import type { StoredSubscription } from '../store/subscriptions.js';
import { unusedName } from './subscriptions.js';

/** `project` is the folder that `--from` took the packages from. It is stored with the rest. */
export type ProjectSubscription = Subscription & { project?: string };

const MAX_LENGTH = 60;

export function projectName(folder: string): string {
  return basename(folder).slice(0, MAX_LENGTH) || 'project';
}

/** The name of the subscription that the same command made earlier, which is then replaced, or else an unused name. */
export function freeName(draft: ProjectSubscription, existing: (StoredSubscription & ProjectSubscription)[]): string {
  const sameList = (a: string[], b: string[]) => `${a.toSorted()}` === `${b.toSorted()}`;
  const earlier = existing.filter(({ source, to }) => source === 'command' && sameList(to, draft.to));
  const taken = new Set(existing.map(({ name }) => name));
  if (draft.project === undefined) {
    const same = earlier.find(({ project, packages }) => project === undefined && sameList(packages, draft.packages));
    return same?.name ?? unusedName(draft.name, taken);
  }
  // A project is the same even if its packages have changed. Earlier releases stored no folder, only its name.
  const isFromEarlierRelease = ({ project, name, packages }: ProjectSubscription) =>
    project === undefined &&
    [name, name.replace(/-\d+$/, '')].includes(draft.name) &&
    packages.some((id) => draft.packages.includes(id));
  const same = earlier.find(({ project }) => project === draft.project) ?? earlier.find(isFromEarlierRelease);
  const withParent = `${projectName(dirname(draft.project))}-${draft.name}`.slice(-MAX_LENGTH);
  return same?.name ?? unusedName(taken.has(draft.name) ? withParent : draft.name, taken);
}
