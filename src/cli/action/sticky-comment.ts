// Keeps one comment on a pull request up to date, through GitHub's REST API.
import { z } from 'zod';
import { InputError, OutageError } from '../../support/errors.js';
import { transportError } from '../../support/http/body.js';
import { createHttpClient, type HttpRequest } from '../../support/http/client.js';
import { SECOND } from '../../support/units.js';

export interface PullRequest {
  apiUrl: string;
  token: string;
  /** `acme/infra` */
  repository: string;
  number: number;
}

export interface StickyComment {
  /** Tells it from the comments of other jobs on the same pull request. */
  key: string;
  text: string;
  /** A comment with nothing to say only replaces an earlier one. */
  isNews: boolean;
}

const PAGE_SIZE = 100;
const TIMEOUT = 30 * SECOND;

const User = z.object({ login: z.string(), type: z.string() });
const Comment = z.object({ id: z.number(), body: z.string().default(''), user: User.nullable() });

type Api = (method: HttpRequest['method'], path: string, body?: object) => Promise<unknown>;

export async function keepComment(pull: PullRequest, { key, text, isNews }: StickyComment): Promise<void> {
  const api = openApi(pull);
  const marker = `<!-- provider-watch ${encodeURIComponent(key)} -->`;
  const body = `${marker}\n${text}`;
  const issues = `/repos/${pull.repository}/issues`;
  const comments = `${issues}/${pull.number}/comments`;
  const earlier = await findOwnComment(api, comments, marker);
  if (earlier && earlier.body !== body) await api('PATCH', `${issues}/comments/${earlier.id}`, { body });
  if (!earlier && isNews) await api('POST', comments, { body });
}

/** Anyone can copy the marker into a comment of their own, so the author counts too. */
async function findOwnComment(api: Api, path: string, marker: string): Promise<z.infer<typeof Comment> | undefined> {
  const login = await loginOf(api);
  for (let page = 1; ; page++) {
    const comments = z.array(Comment).parse(await api('GET', `${path}?per_page=${PAGE_SIZE}&page=${page}`));
    const own = comments.find(
      ({ body, user }) => body.startsWith(marker) && (login ? user?.login === login : user?.type === 'Bot'),
    );
    if (own || comments.length < PAGE_SIZE) return own;
  }
}

/** Null for the token of a workflow or an app, which GitHub does not let ask. */
async function loginOf(api: Api): Promise<string | null> {
  try {
    return User.parse(await api('GET', '/user')).login;
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

function openApi({ apiUrl, token }: PullRequest): Api {
  const send = createHttpClient();
  const headers = {
    authorization: `Bearer ${token}`,
    accept: 'application/vnd.github+json',
    'content-type': 'application/json',
  };
  return async (method, path, body) => {
    const url = new URL(apiUrl + path);
    const request = { method, headers, body: JSON.stringify(body), signal: AbortSignal.timeout(TIMEOUT) };
    const reply = await send(url, request).catch((error) => Promise.reject(transportError(url, error)));
    if (reply.meaning.kind === 'success') return reply.body.json();
    await reply.body.dump();
    const answer = `GitHub answered ${reply.status} to ${method} ${url.pathname}.`;
    if (reply.meaning.kind !== 'denied') throw new OutageError(answer);
    throw new InputError(`${answer} Give the job "pull-requests: write". A fork's pull request cannot have it.`);
  };
}
