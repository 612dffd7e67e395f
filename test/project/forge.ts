// A project cloned from `origin`, which holds pull request 7 from a fork and pull request 8 from its own branch.
import { forkTrace } from '../../lib/project/fork.ts';
import { findProject } from '../../lib/trust/project.ts';
import { sandbox } from '../support/sandbox.ts';

export async function forge() {
  const box = sandbox({ files: { 'a.txt': 'a' } });
  const sh = (script, options = {}) => box.run('sh', ['-ec', script], { reject: true, ...options });
  await sh(`cd ..
    git clone -q --bare project forge/acme/app.git
    git clone -q --bare project forge/stranger/app.git
    git clone -q forge/stranger/app.git author && cd author
    change() { git checkout -qb $1 origin/main; echo $1 > $1; git add $1; git commit -qm $1; }
    change fix; git push -q origin fix; git push -q ../forge/acme/app.git fix:refs/pull/7/head
    change feature; git push -q ../forge/acme/app.git feature feature:refs/pull/8/head
    cd .. && rm -rf project && git clone -q "$PWD/forge/acme/app.git" project`);
  const trace = () => forkTrace(findProject(box.exists('../tree') ? `${box.root}/tree` : box.project));
  return { ...box, sh, trace };
}
