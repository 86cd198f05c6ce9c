export interface Pair {
  id: string;
  name: string;
  from: string;
  to: string;
  remark?: string;
  /** At most this share of git's wall time, at least this many times npm's speed, and at most this many MiB. */
  targets: { git?: number; npm?: number; memory?: number };
}

function pair(id: string, releases: string, targets: Pair['targets'], remark?: string): Pair {
  const [name, from, to] = releases.split(' ');
  return { id, name, from, to, targets, remark };
}

export const PAIRS = [
  pair('docker', '@pulumi/docker 4.5.5 4.6.0', { npm: 2, memory: 120 }),
  pair('aws-minor', '@pulumi/aws 7.47.0 7.48.0', { git: 0.7, npm: 8, memory: 350 }),
  pair('azure-minor', '@pulumi/azure-native 3.27.0 3.28.0', { git: 0.5, npm: 10, memory: 350 }),
  pair('aws-major', '@pulumi/aws 6.83.4 7.2.0', { git: 1.3, npm: 8, memory: 450 }),
  pair('azure-major', '@pulumi/azure-native 2.92.3 3.27.0', { git: 0.7, memory: 1024 }),
  pair('docker-wheels', 'pulumi-docker 4.5.5 4.6.0', {}),
  pair('aws-wheels', 'pulumi-aws 7.46.0 7.47.0', { git: 1, memory: 450 }),
  pair('aws-wheels-respelled', 'pulumi-aws 7.47.0 7.48.0', { git: 1, memory: 450 }, 'small generator change'),
  pair('aws-wheels-rewrite', 'pulumi-aws 7.29.0 7.30.0', { git: 3, memory: 1024 }, 'generator rewrite'),
  pair('azure-wheels', 'pulumi-azure-native 3.27.0 3.28.0', {}),
];
