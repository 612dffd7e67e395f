// A stand-in for GitHub's API over a project's bare repository, which the real gh reaches through a Unix socket.
import { once } from 'node:events';
import http from 'node:http';
import { onTestFinished } from 'vitest';

const HOME = 'https://github.com/acme/app';

/** `writes` holds every request that changed something. `hooks.beforeWrite` runs as one arrives. */
export async function standIn(box) {
  const [pulls, writes, hooks] = [[], [], {}];
  const git = (...args) => box.git('--git-dir', box.bare, ...args).trim();

  function addPull({ headRefName: label, baseRefName = 'main', title = 'A change' }) {
    const [headRefName, login = 'acme'] = label.split(':').reverse();
    const tip = () => box.remote(`refs/heads/${headRefName}`, `${box.root}/forge/${login}/app.git`);
    if (!tip()) throw new Error("Head sha can't be blank, Head ref must be a branch");
    const number = pulls.length + 1;
    const pull = {
      ...{ id: `PR_${number}`, number, url: `${HOME}/pull/${number}`, title, state: 'OPEN', mergeStateStatus: 'CLEAN' },
      ...{ baseRefName, headRefName, headRepositoryOwner: { login }, isCrossRepository: login !== 'acme' },
      headRefOid: tip,
      commits: () => ({ nodes: [{ commit: { oid: tip() } }] }),
    };
    pulls.push(pull);
    return pull;
  }

  const repository = {
    ...{ id: 'R_1', name: 'app', url: HOME, owner: { login: 'acme' }, viewerPermission: 'WRITE' },
    defaultBranchRef: { name: 'main' },
    pullRequest: (variables) => pulls[variables.pr_number - 1] ?? fail('Could not resolve to a PullRequest.'),
    pullRequests: ({ headRefName }) => ({ nodes: pulls.filter((pull) => pull.headRefName === headRefName) }),
  };
  const write = (name, input, change) => {
    hooks.beforeWrite?.();
    const result = change();
    writes.push({ [name]: input });
    return result;
  };
  const root = {
    repository,
    repo_000: repository,
    viewer: { login: 'acme' },
    node: ({ id }) => [repository, ...pulls].find((node) => node.id === id),
    createPullRequest: ({ input }) => write('open', input, () => ({ pullRequest: addPull(input) })),
    mergePullRequest: ({ input }) =>
      write('merge', input, () => {
        const pull = root.node({ id: input.pullRequestId });
        if (input.expectedHeadOid && input.expectedHeadOid !== pull.headRefOid())
          fail('Head branch was modified. Review and try the merge again.');
        git('update-ref', `refs/heads/${pull.baseRefName}`, pull.headRefOid());
        pull.state = 'MERGED';
        return {};
      }),
  };

  function answer({ method, url, headers }, body) {
    if (url === '/graphql') {
      try {
        return [200, { data: select(body.query, root, body.variables ?? {}) }];
      } catch (error) {
        return [200, { errors: [{ message: error.message }] }];
      }
    }
    const [, what, rest] = /^\/repos\/acme\/app\/(compare|pulls|git\/refs)\/(.+)$/.exec(decodeURIComponent(url)) ?? [];
    if (what === 'compare' && headers.accept.endsWith('.diff')) return [200, git('diff', rest)];
    if (what === 'git/refs' && method === 'DELETE')
      return write('delete', rest, () => [204, git('update-ref', '-d', `refs/${rest}`)]);
    const pull = what === 'pulls' && method === 'POST' && rest.endsWith('/reviews') && pulls[parseInt(rest) - 1];
    if (pull) return write('review', body, () => [200, { html_url: `${pull.url}#pullrequestreview-1` }]);
    return [404, { message: 'Not Found' }];
  }

  const server = http.createServer(async (request, response) => {
    const [status, body] = answer(request, JSON.parse(Buffer.concat(await request.toArray()).toString() || '{}'));
    const isText = typeof body === 'string';
    response.writeHead(status, { 'content-type': isText ? 'text/plain' : 'application/json' });
    response.end(isText ? body : JSON.stringify(body));
  });
  await once(server.listen(`${box.temp}/api`), 'listening');
  onTestFinished(() => void server.close());
  box.writeHome({ '.config/gh/config.yml': `git_protocol: ssh\nhttp_unix_socket: ${box.temp}/api\n` });
  box.env.GH_TOKEN = 'dummy';
  return { pulls, writes, hooks, addPull };
}

function fail(message) {
  throw new Error(message);
}

/** The fields that a query selects, and no others, since gh refuses any that it did not ask for. */
function select(query, root, variables) {
  const [operation, ...fragments] = query
    .replace(/\([^()]*\)/g, '')
    .split(/(?=\b(?:fragment|query|mutation)\b)/)
    .filter((part) => part.trim())
    .sort((a, b) => a.startsWith('fragment') - b.startsWith('fragment'));
  const bodyOf = (text) => text.slice(text.indexOf('{') + 1, text.lastIndexOf('}'));
  const spread = (_, name) => bodyOf(fragments.find((each) => each.startsWith(`fragment ${name} `)));
  const tokens = bodyOf(operation)
    .replace(/\.\.\.(?! ?on )(\w+)/g, spread)
    .replace(/\.\.\. ?on \w+/g, '...')
    .replace(/:\s*\w+/g, '')
    .match(/\w+|[{}]|\.\.\./g);
  const parse = () => {
    const fields = {};
    for (let name = tokens.shift(); name && name !== '}'; name = tokens.shift()) {
      const inner = tokens[0] === '{' && tokens.shift() && parse();
      Object.assign(fields, name === '...' ? inner : { [name]: inner });
    }
    return fields;
  };
  const pick = (found, fields) => {
    const value = typeof found === 'function' ? found(variables) : found;
    if (value === undefined || !fields) return value ?? null;
    if (Array.isArray(value)) return value.map((item) => pick(item, fields));
    return Object.fromEntries(Object.entries(fields).map(([name, inner]) => [name, pick(value[name], inner)]));
  };
  return pick(root, parse());
}
