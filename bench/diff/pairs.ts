export interface Pair {
  id: string;
  name: string;
  from: string;
  to: string;
  remark?: string;
}

function pair(id: string, releases: string, remark?: string): Pair {
  const [name, from, to] = releases.split(' ');
  return { id, name, from, to, remark };
}

export const PAIRS = [
  pair('docker', '@pulumi/docker 4.5.5 4.6.0'),
  pair('aws-minor', '@pulumi/aws 7.47.0 7.48.0'),
  pair('azure-minor', '@pulumi/azure-native 3.27.0 3.28.0'),
  pair('aws-major', '@pulumi/aws 6.83.4 7.2.0'),
  pair('azure-major', '@pulumi/azure-native 2.92.3 3.27.0'),
  pair('docker-wheels', 'pulumi-docker 4.5.5 4.6.0'),
  pair('aws-wheels', 'pulumi-aws 7.46.0 7.47.0'),
  pair('aws-wheels-respelled', 'pulumi-aws 7.47.0 7.48.0', 'small generator change'),
  pair('aws-wheels-rewrite', 'pulumi-aws 7.29.0 7.30.0', 'generator rewrite'),
  pair('azure-wheels', 'pulumi-azure-native 3.27.0 3.28.0'),
];
