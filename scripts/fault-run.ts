// The long fault run: npm run faults -- [--setup cluster|embedded] [--seed N] [--releases N]
import { parseArgs } from 'node:util';
import { brokenPromises, faultRun } from '../test/faults/run.js';

const { values } = parseArgs({
  options: {
    setup: { type: 'string', default: 'cluster' },
    seed: { type: 'string', default: '1' },
    releases: { type: 'string', default: '500' },
  },
});
const run = await faultRun({
  setup: values.setup,
  seed: Number(values.seed),
  releases: Number(values.releases),
  rounds: 6,
  killRounds: 3,
  pace: 800,
});

const kills = run.faults.filter((name) => name.startsWith('kill')).length;
console.log(`${values.releases} releases and ${run.faults.length} faults (${kills} kills) in ${run.seconds} s.`);
console.log(`Faults: ${[...new Set(run.faults)].join(', ')}.`);
console.log(`At rest ${run.recoverySeconds} s after the last release and fault.`);
console.table(
  run.channels.map(({ channel, lost, repeatedInside, repeatedOutside }) => ({
    channel,
    lost: lost.length,
    repeatedInside,
    repeatedOutside,
  })),
);
console.table(
  run.footprints.map(({ mebibytes, handles, ...rest }) => ({
    ...rest,
    'MiB by quarter': mebibytes.join(' '),
    'handles by quarter': handles.join(' '),
  })),
);
for (const promise of brokenPromises(run)) {
  console.error(`BROKEN: ${promise}`);
  process.exitCode = 1;
}
