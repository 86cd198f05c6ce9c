// A stand-in for the comments of GitHub's REST API, which holds requests to what its documentation says.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

const MAX_BODY = 65_536;
const BOT = { login: 'github-actions[bot]', type: 'Bot' };

/** One pull request, acme/infra#7. The token `writes` is a workflow's, and `reads` that of a fork's workflow. */
export async function startGitHub(comments = []) {
  function answer({ method, headers }, url, body) {
    const token = /^Bearer (writes|reads)$/.exec(headers.authorization)?.[1];
    if (!token) return [401, { message: 'Bad credentials' }];
    if (!headers['user-agent']) return [403, { message: 'A User-Agent header is required' }];
    if (url.pathname === '/user' || (method !== 'GET' && token === 'reads')) {
      return [403, { message: 'Resource not accessible by integration' }];
    }
    if (method !== 'GET' && !(body?.length <= MAX_BODY)) return [422, { message: 'Validation Failed' }];

    const route = `${method} ${url.pathname.replace('/repos/acme/infra/issues/', '')}`;
    if (route === 'GET 7/comments') {
      const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100);
      const start = (Number(url.searchParams.get('page') ?? 1) - 1) * size;
      return [200, comments.slice(start, start + size)];
    }
    if (route === 'POST 7/comments')
      return [201, comments[comments.push({ id: comments.length, body, user: BOT }) - 1]];
    const edited = comments.find(({ id }) => route === `PATCH comments/${id}`);
    return edited ? [200, Object.assign(edited, { body })] : [404, { message: 'Not Found' }];
  }

  const server = createServer(async (request, response) => {
    const { body } = JSON.parse((await text(request)) || '{}');
    const [status, reply] = answer(request, new URL(request.url, 'http://127.0.0.1'), body);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, comments };
}
