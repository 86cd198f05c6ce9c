/** Shell commands, run in an empty folder with the archives as $1 and $2, and the project's folder as $3. */
export interface Script {
  /** Not timed. */
  prepare?: string;
  run: string;
}

interface Tool {
  id: string;
  title: string;
  npm?: Script;
  pypi?: Script;
}

const OWN = { run: 'node "$3/dist/cli/main.js" diff "$1" "$2" --format json' };
const INFLATE = { run: 'node "$3/bench/diff/inflate.js" "$1" "$2"' };
/** Both git and griffe exit with 1 when they find something. */
const GIT_DIFF = '{ git diff --no-index -M old new || [ $? = 1 ]; }';
const COMMIT = 'git add . && git -c user.name=bench -c user.email=bench@example.com -c gc.auto=0 commit -qm old';

export const TOOLS: Tool[] = [
  { id: 'provider-watch', title: 'provider-watch', npm: OWN, pypi: OWN },
  {
    id: 'git',
    title: 'Unpack + `git diff`',
    npm: { run: `mkdir old new && tar xzf "$1" -C old && tar xzf "$2" -C new && ${GIT_DIFF}` },
    pypi: { run: `unzip -q "$1" -d old && unzip -q "$2" -d new && ${GIT_DIFF}` },
  },
  { id: 'npm', title: '`npm diff`', npm: { run: 'npm diff --offline --cache cache --diff="$1" --diff="$2"' } },
  {
    id: 'griffe',
    title: '`griffe check`',
    pypi: {
      prepare: `command -v griffe && git init -q && unzip -q "$1" && ${COMMIT} && rm -r ./* && unzip -q "$2"`,
      run: 'griffe check --no-inspection --against HEAD "$(dirname */__init__.py)" || [ $? = 1 ]',
    },
  },
  { id: 'floor', title: 'Inflating both', npm: INFLATE, pypi: INFLATE },
];
