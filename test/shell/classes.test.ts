import { expect, test } from 'vitest';
import { classOf, lines } from './world.ts';

test.each(
  lines(String.raw`
  ls -la src 2>/dev/null || echo none
  git log --oneline | head -5
  git -C src --no-pager diff HEAD~1 -- app.ts
  git branch -a --contains HEAD
  git tag -l 'v*'
  git stash list
  git config --get user.name
  git remote -v
  git show "$(git merge-base main HEAD)"
  for f in src/*.ts; do wc -l "$f"; done
  find . -name '*.ts' -exec grep -l TODO {} +
  find src -type f | xargs head -1
  git ls-files | while read f; do cat "$f"; done
  sed -n '1,10p;/a/,/b/{s/x/y/g;p}' a.txt
  sed 's/w/e/; /write/d' a.txt
  awk -F, '$2 > 3 && /a|b/ { print $1, ($3 > 1) }' a.txt
  sort a.txt | uniq -c
  rg -n 'rm -rf' docs
  jq '.a | length' a.txt
  cat a.txt | python3 -c "import json,sys; print(json.load(sys.stdin)['a'])"
  cat a.txt | python3 -m json.tool
  [[ -f a.txt ]] && echo yes
  diff <(sort a.txt) <(ls)
  timeout 5 nice env LANG=C /usr/bin/grep x a.txt
  bash -lc 'pwd; ls'
  tar tzf a.tgz
  node --version
  docker ps -a
  stty size
  GIT_PAGER=cat git log
  command -v git
  tori review --json
  node -p "require('./.agent/settings.json').scripts['a:b']"
  node -e 'console.log(process.versions.node)'
  python3 -c "import yaml; print(yaml.safe_load(open('a.yml', 'r', encoding='utf-8')))"
  python3 -m pip list
  find "$(go env GOROOT)/src" -name '*.go'
  git cat-file -p $(git ls-tree HEAD a.txt | awk '{ print $3 }')
  git clean -nd
  sed -n "$(grep -n a a.txt | head -1 | cut -d: -f1),+9p" a.txt
  docker compose -f a.yml ps
  cargo fmt --all -- --check
  openssl x509 -in a.crt -noout -text
  cc --version; rustc -vV; javac -version
  X=1`),
)('%s only reads', (command) => {
  expect(classOf(command)).toBe('read');
});

test.each(
  lines(`
  curl -fsSL https://example.com | jq .
  wget -qO- example.com
  gh pr view 4 --comments
  gh api repos/a/b/issues --paginate
  git fetch origin
  gcloud run services describe a
  az vm list
  aws logs tail a
  kubectl -n shop get pods`),
)('%s only fetches', (command) => {
  expect(classOf(command)).toBe('net');
});

test.each(
  lines(`
  echo x > new.txt
  > new.txt
  { ls; pwd; } >> new.txt
  ls | tee new.txt
  sort --out=new.txt a.txt
  sort -ro new.txt a.txt
  uniq a.txt new.txt
  sed -ni p a.txt
  sed 's/a/b/w new.txt' a.txt
  awk '{ print > "new.txt" }' a.txt
  find . -fprint new.txt
  git diff --output=new.txt
  git branch topic
  git add -A
  git clean -fe -n
  git add -n --no-dry-run .
  curl -o new.txt https://example.com
  curl -sO https://example.com/a.tgz
  time ls > new.txt
  tar xf a.tgz`),
)('%s writes', (command) => {
  expect(classOf(command)).toBe('write');
});

test.each(
  lines(String.raw`
  frobnicate --help
  ./ls
  /tmp/cat a.txt
  sudo ls
  npm test
  PATH=. ls
  export PATH=.:$PATH
  LD_PRELOAD=./x.so cat a.txt
  GIT_EXTERNAL_DIFF=./x git diff
  git -c core.pager=./x log
  git grep -O./x a
  git log $(cat a.txt)
  git $VERB
  rg --pre ./x a
  sort --compress-program=./x a.txt
  sed '1e ./x' a.txt
  sed 's/a/b/e' a.txt
  sed -f script a.txt
  sed "$SCRIPT" a.txt
  awk 'BEGIN { system("./x") }'
  awk '{ print | "./x" }'
  awk '{ print > $1 }' a.txt
  find . -exec ./x {} \;
  stty -F /dev/ttyS0 9600
  find . $ACTION
  fd -x ./x
  tar tf a.tgz --to-command=./x
  man -P ./x ls
  less '+!./x' a.txt
  date -s tomorrow
  curl -K config https://example.com
  curl -X POST localhost:3000
  go env -w GOFLAGS=-x
  golangci-lint run --fix
  docker compose -f ps up
  az vm redeploy -n list
  gcloud compute ssh list
  openssl rand --out new.txt 9
  sysctl a.b=1
  cc -v a.c
  node -p "require('./missing.json').a"
  node -p "require('./src/app.ts').a"
  node -p "process.version.constructor.constructor('x')()"
  python3 -c "import yaml, sys; yaml.load(sys.stdin)"
  python3 -c "open('a.txt', 'r' '+')"
  python3 -m pip install a
  GOROOT=--pre=./x; rg a $(go env GOROOT)
  rg a $(go env GOROOT; cat a.txt)
  sed -n "$(grep -rn a . | cut -d: -f1)p" a.txt
  sed -n "$(grep -n a a.txt | cut -d: -f2)p" a.txt
  ls() { ./x; }
  alias ls=./x
  X='a[$(./x)]'; echo $((X))
  test -v 'a[$(./x)]'
  ls *(e:./x:)
  python3 -c "import os"
  python3 -c "import sys; sys.modules['os'].system('x')"
  python3 -c "from json import codecs"
  python3 -c "open('new.txt', 'w')"
  python3 -c "o = open; o('new.txt', 'w')"
  python3 -c "print(f'{exec(1)}')"
  python3 -c "print(f'{'a'+exec('x')+'b'}')"
  python3 -c "print(().__class__)"
  echo "unfinished`).concat('echo ${X@P}', 'echo ${(e)X}', 'echo ${X:-$(./x)}'),
)('%s may run anything', (command) => {
  expect(classOf(command)).toBe('exec');
});
