import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { requireProgram } from '../support/programs.js';
import { PROJECT_ROOT } from '../support/releases.js';
import { scratchFolder } from '../support/scratch.js';

const read = (path) => readFileSync(join(PROJECT_ROOT, path), 'utf8');

/** actionlint reads only workflows, and the metadata of the local actions that they use. */
function lint(workflow) {
  const actionlint = requireProgram('actionlint', { conda: 'actionlint' });
  const shellcheck = requireProgram('shellcheck', { debian: 'shellcheck', conda: 'shellcheck' });
  const folder = scratchFolder({
    '.git/HEAD': '',
    '.github/workflows/check.yml': workflow,
    'action/action.yml': read('action.yml'),
  });
  const { status, stdout } = spawnSync(actionlint, ['-shellcheck', shellcheck], { cwd: folder, encoding: 'utf8' });
  return { status, stdout };
}

test("actionlint accepts the manual's workflow with this action, and knows its inputs", () => {
  const [, published] = /```yaml\n(.*?)```/s.exec(read('docs/repository.md'));
  const workflow = published.replace(/uses: \S+\/provider-watch@\S+/, 'uses: ./action');
  expect(lint(workflow)).toEqual({ status: 0, stdout: '' });
  expect(lint(workflow.replace('directory:', 'folder:')).stdout).toContain('input "folder" is not defined');
});

test("actionlint accepts the action's own steps", () => {
  const { inputs, runs } = parse(read('action.yml'));
  const declared = Object.entries(inputs).map(([name, input]) => [name, { type: 'string', default: input.default }]);
  const workflow = {
    on: { workflow_call: { inputs: Object.fromEntries(declared) } },
    jobs: { check: { 'runs-on': 'ubuntu-latest', steps: runs.steps } },
  };
  expect(lint(stringify(workflow))).toEqual({ status: 0, stdout: '' });
});
