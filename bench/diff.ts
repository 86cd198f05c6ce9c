// Times `diff --format json` beside the tools that people use instead. The first table is that of docs/performance.md.
// Usage: npm run bench -- [--pairs aws-minor,docker] [--tools provider-watch,git] [--runs 5] [--timeout 120]
// Needs a build, GNU time, tar, unzip and git; and griffe on the PATH for its column.
import { availableParallelism, cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { npmTarball, wheel } from '../test/support/releases.js';
import { type Measurement, measure, medianOf, type Outcome } from './diff/measure.js';
import { PAIRS, type Pair } from './diff/pairs.js';
import { TOOLS } from './diff/tools.js';

const { values } = parseArgs({
  options: {
    pairs: { type: 'string' },
    tools: { type: 'string' },
    runs: { type: 'string', default: '5' },
    timeout: { type: 'string', default: '120' },
  },
});
const [pairs, tools] = [chosen(PAIRS, values.pairs), chosen(TOOLS, values.tools)];
const [runs, timeout] = [positive('runs'), positive('timeout')];

const results = new Map(pairs.map((pair) => [pair, race(pair)]));
const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`Node ${process.versions.node} on ${machine}; medians of ${runs} runs.\n`);
printTable(['Time', 'Peak memory', 'Time of unpacking + `git diff`'], forUsers);
console.log('\nWall seconds / CPU seconds / peak MiB:\n');
printTable(
  tools.map(({ title }) => title),
  (outcomes) => tools.map(({ id }) => figures(outcomes.get(id))),
);

/** Each round runs every tool once, so that a busy moment weighs on all alike. A tool that fails is not tried again. */
function race({ id, name, from, to }: Pair): Map<string, Outcome> {
  const registry = name.startsWith('@') ? 'npm' : 'pypi';
  const fetch = registry === 'npm' ? npmTarball : wheel;
  const archives: [string, string] = [fetch(name, from), fetch(name, to)];
  const running = new Set(
    tools.flatMap(({ id: tool, [registry]: script }) => (script ? { tool, script, samples: [] as Measurement[] } : [])),
  );
  const outcomes = new Map<string, Outcome>();
  for (let round = 1; round <= runs; round++) {
    for (const entrant of running) {
      const { tool, script, samples } = entrant;
      const outcome = measure(script, archives, timeout);
      console.error(`${id} ${round}/${runs} ${tool}: ${figures(outcome)}`);
      if (typeof outcome === 'string') running.delete(entrant);
      else samples.push(outcome);
      outcomes.set(tool, typeof outcome === 'string' ? outcome : medianOf(samples));
    }
  }
  return outcomes;
}

function forUsers(outcomes: Map<string, Outcome>): string[] {
  const [own = '', git = ''] = ['provider-watch', 'git'].map((id) => outcomes.get(id));
  const time = (outcome: Outcome) => (typeof outcome === 'string' ? outcome : `${outcome.wall.toFixed(2)} s`);
  return [time(own), typeof own === 'string' ? '' : `${Math.round(own.memory)} MiB`, time(git)];
}

function figures(outcome: Outcome = ''): string {
  if (typeof outcome === 'string') return outcome;
  return `${outcome.wall.toFixed(2)} / ${outcome.cpu.toFixed(2)} / ${Math.round(outcome.memory)}`;
}

function printTable(headings: string[], cellsOf: (outcomes: Map<string, Outcome>) => string[]): void {
  console.log(`| Releases | ${headings.join(' | ')} |\n|---|${'--:|'.repeat(headings.length)}`);
  for (const [pair, outcomes] of results) {
    const label = `\`${pair.name}\` ${pair.from} → ${pair.to}${pair.remark ? ` (${pair.remark})` : ''}`;
    console.log(`| ${[label, ...cellsOf(outcomes)].join(' | ')} |`);
  }
}

function chosen<T extends { id: string }>(all: T[], list: string | undefined): T[] {
  const find = (id: string) =>
    all.find((item) => item.id === id) ?? refuse(`"${id}" is none of ${all.map((item) => item.id).join(', ')}.`);
  return list?.split(',').map(find) ?? all;
}

function positive(flag: 'runs' | 'timeout'): number {
  return /^[1-9]\d*$/.test(values[flag]) ? Number(values[flag]) : refuse(`--${flag} takes a whole number above 0.`);
}

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}
