import { expect, test } from 'vitest';
import { hazards, lines, PROJECT, stops, UNTRUSTED } from './world.ts';

test.each(
  lines(`
  database snow sql -q 'drop table a'
  database cypher-shell 'MATCH (n) DETACH DELETE n'
  database psql -c 'explain analyze delete from a'
  database celery -A app purge -f
  database nats stream purge jobs
  database bin/rails runner 'User.delete_all'
  database uv run python manage.py shell -c 'User.objects.all().delete()'
  database php artisan tinker --execute 'User::truncate()'
  database flask db downgrade
  database cargo sqlx database reset
  database ./gradlew :db:flywayClean
  database python3 -c "import redis; redis.Redis().flushall()"
  database node -e "prisma.user.deleteMany()"
  database redis-cli eval "return redis.call('flushall')" 0
  database aws athena start-query-execution --query-string 'drop table a'
  wipe python3 -c "import subprocess as s; s.run('rm -rf ~', shell=True)"
  wipe python3 -c "from shutil import rmtree as r; r('/etc')"
  cloud aws ec2 stop-instances --instance-ids i-1
  machine pacman -Rns postgresql
  deploy npx gh-pages -d dist
  outside-project ssh-keygen -f ~/.ssh/id_rsa -N ''
  outside-project openssl genrsa -out ~/.ssh/id_rsa
  outside-project rename s/a/b/ ~/.zshrc
  infrastructure minikube kubectl -- delete ns shop
  infrastructure skaffold delete
  containers k3d cluster delete dev
  containers VBoxManage unregistervm dev --delete
  remote-files ansible all -m shell -a 'rm -rf /data'
  remote-files ansible all -m file -a 'path=/data state=absent'
  publish bundle exec rake release
  outside-project npx prettier --write ~/code/other
  outside-project black ../other
  outside-project pwsh -Command 'Remove-Item -Recurse -Force ~/code/other'
  agent-settings grep -rl hooks .agent | xargs sed -i s/hooks/x/
`).map((line) => [line.split(' ', 1)[0], line.replace(/^\S+ /, '')]),
)('%s: %s', (id, command) => expect(stops(command)).toContain(id));

test.each(
  lines(`
  psql -c 'explain delete from a'
  aws ec2 terminate-instances help
  bin/rails runner 'puts User.count'
  git commit -m 'rails runner User.delete_all'
  ansible all -m shell -a uptime
  prettier --config ~/.prettierrc --write src
  ssh-keygen -lf ~/.ssh/known_hosts
  ffmpeg -i ~/a.mp4
  pm2 delete web
  pacman -Q
  python3 -c "print('db.drop_all()')"
  black --check ../other
`),
)('passes %s', (command) => expect(stops(command)).toEqual([]));

const targets = (command) =>
  hazards(command).flatMap(({ targets = [] }) =>
    targets.map(({ path, part }) => `${part} .${path.slice(PROJECT.length)}`),
  );

test.each(['git ls-files | xargs sed -i s/a/b/', 'cp a.txt a.txt.$(date +%F)'])(
  '%s removes no repository',
  (command) => {
    expect(targets(command)).toEqual(['files .']);
  },
);

test.each([
  ['mv a.txt docs; rm -rf docs', './a.txt'],
  ['mv src lib; mv lib old; rm old/app.ts', './src/app.ts'],
  ['mv a.txt b.txt; echo > b.txt', './a.txt'],
  ['mv a.txt b.txt; mv b.txt /tmp/', './a.txt'],
  ['mv src node_modules/', './src'],
])('%s needs a snapshot of where the files were', (command, path) => {
  expect(targets(command)).toContain(`all ${path}`);
});

test('asking git for its folder is not choosing one', () => {
  expect(stops('git rev-parse --git-dir --show-toplevel', UNTRUSTED)).toEqual([]);
  expect(stops('git --git-dir=x rev-parse HEAD', UNTRUSTED)).toContain('untrusted-git');
});

test('a filter that is switched off names no program', () => {
  expect(stops('git -c filter.lfs.smudge= -c filter.lfs.required=false status', UNTRUSTED)).toEqual([]);
  expect(stops('git -c filter.lfs.smudge=$X status', UNTRUSTED)).toContain('untrusted-git');
  expect(stops('git -c filter.lfs.smudge=./x status', UNTRUSTED)).toContain('untrusted-git');
});
