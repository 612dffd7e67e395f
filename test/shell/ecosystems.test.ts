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
  repository ls -A | xargs rm -rf
  repository rm -rf $(ls --almost-all)
  repository shopt -s dotglob; rm -r *
  repository bash -O dotglob -c 'rm -r *'
  repository GLOBIGNORE=x; rm -r *
  repository find . -iname head -delete
  outside-project cc a.c -o ~/.zshrc
  outside-project npx tsc --outDir=../other
  outside-project pg_dump shop -f ~/shop.sql
  outside-project 7z a -sdel /tmp/a.7z ~/code/other
  outside-project npx shx rm -r ../other
  outside-project cmake -E remove_directory ../other
  outside-project python3 -c "for f in glob.glob('/etc/h*'): os.remove(f)"
  outside-project python3 -c "[p.unlink() for p in Path.home().glob('.z*')]"
  wipe node -e "import('fs/promises').then((f) => f.rm('/etc', { recursive: true }))"
  remote-files ssh web 'rm app.db'
  remote-files ssh web 'echo > /etc/fstab'
  remote-files docker exec db rm /data/ibdata1
  remote-files docker exec db rm -r /tmp/../data
  remote-files docker run -itv data:/d alpine rm -r /d/a
  remote-files docker compose run web rm -r storage
  database docker run postgres psql -h db -c 'drop table a'
  database psql -c 'update a set b = 1 where 1=1'
  database mysql -e 'delete a from a join b'
  database curl -X DELETE localhost:9200/orders
  database pnpm db:seed:reset
  database bin/rails db:migrate:down VERSION=1
  database go run ./cmd/migrate down
  cloud python3 -c "import boto3; boto3.client('s3').delete_bucket(Bucket='b')"
  cloud aws cognito-idp admin-delete-user
  remote-delete node -e "fetch('https://example.com/1', { method: 'DELETE' })"
  containers docker image rm $(docker images -q)
  containers docker compose --profile a -f b.yml down -v
  machine sudo ip route del default
  publish ./gradlew :lib:publish
  deploy gcloud run deploy shop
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
  ls | xargs rm -f
  shopt -s nullglob; rm -f *.txt
  go build -o /tmp/app
  kubectl get pods -o json
  docker run --rm alpine sh -c 'apk del curl; rm -r /var/cache/apk'
  docker exec web rm -r node_modules tmp/cache
  docker exec web sh -c 'echo a > /etc/a.conf'
  psql -c 'create table a (b int references c on delete cascade)'
  python3 -c "sqlite3.connect('/tmp/a.db').execute('drop table a')"
  curl -X DELETE localhost:3000/users/1
  aws deploy list-applications
  aws eks update-kubeconfig --name a
  gcloud deploy releases list
  npm run release -- --dry-run
  ./gradlew publishToMavenLocal
  eval "$(poetry env activate)"
`),
)('passes %s', (command) => expect(stops(command)).toEqual([]));

const targets = (command) =>
  hazards(command).flatMap(({ targets = [] }) =>
    targets.map(({ path, part }) => `${part} .${path.slice(PROJECT.length)}`),
  );

test.each([
  ["find . -iname '*.TXT' -delete", ['all ./a.txt']],
  ["find . -path '*/docs/*.md' -delete", ['all ./docs/guide.md']],
  ["find . -path ./shop -prune -o -name '*.md' -print | xargs rm", ['all ./docs/guide.md']],
  ["find . -path ./shop -prune -o -name '*.md' | xargs rm -r", ['all .']],
  ["find . -name '*.md' -prune -o -delete", ['all .']],
  ['git ls-files -o | xargs rm -r', ['all .']],
  ['grep -rl a . | xargs rm', ['all .']],
  ['rg --hidden -l a | xargs rm', ['all .']],
  ['fd -H a -x rm', ['all .']],
])('%s reaches %s', (command, expected) => expect(targets(command)).toEqual(expected));

test.each([
  'git ls-files | xargs sed -i s/a/b/',
  'cp a.txt a.txt.$(date +%F)',
  'git ls-files -o | grep a | xargs rm',
  'find . -name .git -prune -o -type f -exec sed -i s/a/b/ {} +',
  'rg -l a | xargs rm',
  'fd -e bak -x rm',
  'for f in src/*.ts; do cp "$f" "${f/app/main}"; done',
])('%s removes no repository', (command) => {
  expect(targets(command)).toEqual(['files .']);
});

test.each([
  ['mv a.txt docs; rm -rf docs', './a.txt'],
  ['mv src lib; mv lib old; rm old/app.ts', './src/app.ts'],
  ['mv a.txt b.txt; echo > b.txt', './a.txt'],
  ['mv a.txt b.txt; mv b.txt /tmp/', './a.txt'],
  ['mv src node_modules/', './src'],
  ['mv src coverage/', './src'],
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
