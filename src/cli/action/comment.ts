// The step of action.yml that comments. It reads the Markdown of `pr` from the file that it is given.
import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { NO_UPDATES } from '../../render/repository/review.js';
import { messageOf } from '../../support/errors.js';
import { printLine } from '../terminal.js';
import { keepComment } from './sticky-comment.js';

const Environment = z.object({
  GITHUB_API_URL: z.string(),
  GITHUB_REPOSITORY: z.string(),
  GITHUB_TOKEN: z.string(),
  PULL_REQUEST: z.coerce.number(),
  DIRECTORY: z.string(),
});

const env = Environment.parse(process.env);
const text = readFileSync(process.argv[2] ?? '', 'utf8').trimEnd();

try {
  await keepComment(
    {
      apiUrl: env.GITHUB_API_URL,
      token: env.GITHUB_TOKEN,
      repository: env.GITHUB_REPOSITORY,
      number: env.PULL_REQUEST,
    },
    { key: env.DIRECTORY, text, isNews: !text.endsWith(NO_UPDATES) },
  );
} catch (error) {
  // The check alone decides whether the job passes, and the job's summary has the same text.
  printLine(`::warning::The comment was not updated. ${messageOf(error).replaceAll('\n', ' ')}`);
}
