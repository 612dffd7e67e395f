import path from 'node:path';
import { forgeAction, graphqlAction } from '../effects/forge.ts';
import { hostOf, isLoopback, judgeFetch } from '../effects/network.ts';
import type { Invocation, Program } from '../invocation.ts';
import { concat, literal, slice, unknown, type Value } from '../value.ts';
import { couldBeOption } from './readers.ts';

const CURL_OPTIONS = `X|request= H|header= u|user= A|user-agent= e|referer= b|cookie= oauth2-bearer= url= url-query= G|get
  d|data= data-raw= data-binary= data-ascii= data-urlencode= json= F|form= form-string= T|upload-file= o|output= output-dir=
  O|remote-name remote-name-all c|cookie-jar= D|dump-header= trace= trace-ascii= stderr= libcurl= etag-save= hsts= alt-svc=
  K|config= Q|quote= x|proxy= resolve= connect-to= unix-socket= w|write-out= m|max-time= connect-timeout= retry= retry-delay=
  retry-max-time= max-redirs= max-filesize= limit-rate= r|range= C|continue-at= cacert= capath= E|cert= key= proto= noproxy=
  interface= z|time-cond= U|proxy-user= y= Y= aws-sigv4= head`;

const WGET_OPTIONS = `O|output-document= P|directory-prefix= o|a|output-file|append-output= post-data|body-data= post-file|body-file=
  method= header= user= password= U|user-agent= t|tries= T|timeout= w|wait= l|level= A|accept= R|reject= i|input-file= e|execute=
  config= use-askpass= save-cookies= spider n=`;

/** The usual ports of Elasticsearch, CouchDB, Qdrant, InfluxDB and Meilisearch. */
const DATA_STORE = /^(\w+:\/\/)?[^/]*:(9200|5984|6333|8086|7700)(\/(?!_search\/scroll|_pit)|$)/;

interface Request {
  addresses: Value[];
  method: string;
  /** What only identifies the caller, and may carry the service's own secret. */
  headers: Value[];
  body: Value[];
}

function judgeRequest(run: Invocation, { addresses, method, headers, body }: Request): void {
  for (const address of addresses) {
    judgeFetch(run, address, headers);
    if (/^(GET|HEAD|OPTIONS)$/.test(method) && body.length === 0) continue;
    run.atLeast('exec');
    if (DATA_STORE.test(address.text) && (method === 'DELETE' || /\/_delete_by_query\b/.test(address.text)))
      run.flag('database', `${method} ${hostOf(address) ?? ''}`);
    if (isLoopback(address)) continue;
    const host = hostOf(address) ?? address.text;
    const secret = body.find((part) => part.secret)?.secret;
    if (secret) run.flag('secret-sent', `${secret} to ${host}`);
    const route = /^https:\/\/(?:api\.github\.com|gitlab\.com\/api)\/(.*)/s.exec(address.text)?.[1];
    if (route === undefined && method === 'DELETE') run.flag('remote-delete', host);
    const actions =
      route === undefined
        ? ['upload' as const]
        : route === 'graphql'
          ? graphqlAction(concat(body))
          : forgeAction(method, route);
    for (const id of actions) run.flag(id, host);
  }
}

/** Text from the network saved in a file. */
function save(run: Invocation, file: Value): void {
  if (file.text === '-') return;
  run.change(file, 'overwrite');
  run.fill(file, { ...unknown(), download: run.step.sources.length > 0 });
}

function remoteName(address: Value, folder = literal('.')): Value {
  const name =
    address.gap === undefined
      ? literal(path.basename(address.text.replace(/[?#].*/s, '')))
      : { ...unknown(), plain: true };
  return concat([folder, name], '/');
}

/** A value such as `@file` or `name=<file` stands for the file's contents. */
function orFile(run: Invocation, value: Value): Value {
  const marker = /^[\w.[\]-]*=?[@<]/.exec(value.text)?.[0];
  return marker ? run.contents(slice(value, marker.length, /;|$/.exec(value.text)?.index)) : value;
}

const curl: Program = (run) => {
  const options = run.options(CURL_OPTIONS);
  const addresses = [...options.operands, ...options.values('url')];
  const data = [
    ...options
      .values('d', 'data-binary', 'data-ascii', 'data-urlencode', 'json', 'F')
      .map((value) => orFile(run, value)),
    ...options.values('data-raw', 'form-string'),
    ...options.values('T').map((file) => run.contents(file)),
  ];
  const headers = options
    .values('H', 'u', 'A', 'e', 'b', 'oauth2-bearer', 'url-query')
    .map((value) => orFile(run, value));
  const body = options.has('G') ? [] : data;
  const method = options.value('X')?.text.toUpperCase() ?? (body.length > 0 ? 'POST' : 'GET');
  const detours = options.values('x', 'resolve', 'connect-to');
  judgeRequest(run, { addresses, method, headers: options.has('G') ? [...headers, ...data] : headers, body });
  for (const detour of detours) judgeFetch(run, detour, [...headers, ...data]);

  const folder = options.value('output-dir');
  for (const file of options.values('o')) save(run, folder ? concat([folder, file], '/') : file);
  if (options.has('O', 'remote-name-all')) for (const address of addresses) save(run, remoteName(address, folder));
  for (const file of options.values(
    'c',
    'D',
    'trace',
    'trace-ascii',
    'stderr',
    'libcurl',
    'etag-save',
    'hsts',
    'alt-svc',
  ))
    save(run, file);
  const isPlainAddress = addresses.every(({ text }) => /^(https?|file|ftp):|^[^:]*(:\d|$)|^:/.test(text));
  const acts = options.has('K', 'Q', 'unix-socket') || options.value('w')?.text.includes('%output');
  run.is(acts || !isPlainAddress || couldBeOption(options.operands) ? 'exec' : 'net');
};

const wget: Program = (run) => {
  const options = run.options(WGET_OPTIONS);
  const addresses = options.has('i') ? [...options.operands, unknown()] : options.operands;
  const body = [...options.values('post-data'), ...options.values('post-file').map((file) => run.contents(file))];
  const method = options.value('method')?.text.toUpperCase() ?? (body.length > 0 ? 'POST' : 'GET');
  judgeRequest(run, { addresses, method, headers: options.values('header', 'user', 'password', 'U'), body });
  const named = options.has('O', 'spider') ? [] : addresses.map((address) => remoteName(address, options.value('P')));
  for (const file of [...named, ...options.values('O', 'o', 'save-cookies')]) save(run, file);
  run.is(options.has('e', 'config', 'use-askpass') || couldBeOption(options.operands) ? 'exec' : 'net');
};

const httpie: Program = (run) => {
  const options = run.options('a|auth= A|auth-type= o|output= p|print= timeout= session= raw= d|download');
  const operands = [...options.operands];
  const verb = /^(get|head|post|put|patch|delete|options)$/i.test(operands[0]?.text ?? '')
    ? operands.shift()
    : undefined;
  const [address, ...items] = operands;
  const isHeader = ({ text }: Value): boolean => /^[\w-]+(:(?!=)|==)/.test(text);
  const body = [...items.filter((item) => !isHeader(item)).map((item) => orFile(run, item)), ...options.values('raw')];
  if (run.context.input) body.push(run.context.input);
  const method = verb?.text.toUpperCase() ?? (body.length > 0 ? 'POST' : 'GET');
  if (address)
    judgeRequest(run, {
      addresses: [address],
      method,
      headers: [...items.filter(isHeader), ...options.values('a')],
      body,
    });
  for (const file of options.values('o')) save(run, file);
  run.is(options.has('d', 'session') ? 'write' : 'net');
};

/** Other programs that show a page. */
const browser: Program = (run) => {
  for (const arg of run.args) if (/^https?:\/\//.test(arg.text)) judgeFetch(run, arg);
};

export const HTTP_PROGRAMS: Record<string, Program> = {
  curl,
  wget,
  'http https xh': httpie,
  'lynx w3m links aria2c': browser,
};
