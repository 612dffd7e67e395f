// Database clients, judged by the statements that they are given.
import { realPlace, zoneOf } from '../effects/places.ts';
import type { Invocation, Program } from '../invocation.ts';
import { literal, texts, type Value } from '../value.ts';

const NOT_CODE = /'(?:''|[^'])*'|--[^\n]*|\/\*[^]*?(?:\*\/|$)/g;
const DESTROYS =
  /\b(?:drop\s+(?:table|database|schema|keyspace|column|owned|user|role|tablespace|view|materialized|type|extension|index|function|procedure|trigger|sequence|policy)|truncate\s+[\w"`]|delete\s+(?:(?!cascade|set|restrict)\w+\s+)?from|detach\s+delete|alter\s+table\s+\S+\s+drop|flush(?:all|db))\w*/i;
const MONGO_DESTROYS = /\.(?:drop|dropDatabase|dropAllUsers|deleteMany|remove)\s*\(|\.updateMany\(\s*\{\s*\}/;
export const ORM_DESTROYS =
  /\.(?:delete_all|destroy_all|drop_all|deleteMany|delete_many|drop_database|dropDatabase|flush(?:all|db|All|Db))\b|\.objects\.(?:all|filter|exclude)\([^()]{0,200}\)\.delete\(|::truncate\(/;

/** The start of the first statement that drops, empties or changes every row. */
export function destructiveStatement(text: string): string | undefined {
  for (const statement of text.replace(NOT_CODE, ' ').split(';')) {
    if (/^\s*explain\b(?![^]*\banaly[sz]e\b)/i.test(statement)) continue;
    const updatesAll =
      /^\s*update\s+\S+\s+set\b/i.test(statement) && !/\bwhere\b(?!\s+(1\s*=\s*1|1|true)\W*$)/i.test(statement);
    if (updatesAll || /^\.restore\s/.test(statement) || DESTROYS.test(statement)) return statement.trim().slice(0, 60);
  }
  return MONGO_DESTROYS.exec(text)?.[0];
}

function statementIn(run: Invocation, args: Value[]): string | undefined {
  const scripts = [...args, ...args.map((arg) => run.contents(arg)), run.contents(literal('-'))];
  return scripts.map(({ text }) => destructiveStatement(text.replace(/^(--[\w-]+=|-[ce])/, ''))).find(Boolean);
}

const client: Program = (run) => {
  const statement = statementIn(run, run.args);
  if (statement) run.flag('database', statement);
};

/** A framework's console, such as `rails runner`, is connected to the application's database. */
export function judgeConsole(run: Invocation): void {
  const isConsole = /^(rails (runner|r|console|c)|\S*(manage\.py|django-admin|flask) shell\w*|\S*artisan tinker)$/;
  const words = texts(run.words.slice(0, 3));
  const starts = [`${run.name} ${words[1]}`, `${words[1]} ${words[2]}`];
  if (!starts.some((start) => isConsole.test(start))) return;
  const code = texts([...run.args, run.contents(literal('-'))]).join('\n');
  const call = ORM_DESTROYS.exec(code)?.[0];
  if (call) run.flag('database', call);
}

/** Its database is a file. A snapshot of a file in use may be torn, so only a scratch one goes unasked. */
const sqlite: Program = (run) => {
  const [file] = run.options('').operands;
  const place = file && run.path(file);
  const isScratch =
    !file || file.text === ':memory:' || (place && zoneOf(realPlace(place, run.line), run.line) === 'temp');
  if (!isScratch) client(run);
};

const redis: Program = (run) => {
  const [verb] = run.options('h= p= n= a= u= s= user= pass=', true).operands;
  const commands = verb ? verb.text : run.contents(literal('-')).text;
  const inBulk = /^(del|unlink)$/i.test(commands) && run.args.some(({ gap }) => gap === 0);
  const scripted = /^eval$/i.test(commands) && run.args.some(({ text }) => /call\(\W*flush/i.test(text));
  if (inBulk || scripted || /^\s*(flushall|flushdb|shutdown)\b/im.test(commands)) run.flag('database', commands);
};

export const DATABASE_PROGRAMS: Record<string, Program> = {
  [`psql pgcli mysql mariadb mycli mongo mongosh sqlcmd sqlplus cqlsh clickhouse clickhouse-client cockroach snowsql usql bq
    snow cypher-shell influx trino presto beeline spark-sql turso wrangler supabase prisma`]: client,
  aws(run) {
    const statement = statementIn(
      run,
      run.options('query-string= statement= sql=').values('query-string', 'statement', 'sql'),
    );
    if (statement) run.flag('database', statement);
  },
  'sqlite3 sqlite duckdb': sqlite,
  'redis-cli valkey-cli keydb-cli': redis,
};
