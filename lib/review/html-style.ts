export const STYLE: string = `
:root { color-scheme: light dark; --page: #fff; --card: #f6f8fa; --ink: #1f2328; --soft: #59636e; --line: #d1d9e0;
  --good: #1a7f37; --bad: #cf222e; --warn: #8a5a00; --added: #dafbe1; --removed: #ffebe9; }
@media (prefers-color-scheme: dark) {
  :root { --page: #0d1117; --card: #161b22; --ink: #e6edf3; --soft: #9198a1; --line: #30363d;
    --good: #3fb950; --bad: #ff7b72; --warn: #d29922; --added: #12261e; --removed: #2d1618; }
}
* { box-sizing: border-box; }
body { max-width: 62rem; margin: 0 auto; padding: 2rem 1.25rem; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
code, pre { font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace; }
h1 { margin: 0; font-size: 1.75rem; color: var(--tone, var(--ink)); }
h2 { margin: 0; font-size: 1rem; }
p { margin: .4rem 0; }
ul { margin: .5rem 0; padding: 0; list-style: none; }
li { margin: .25rem 0; }
.soft, time, th { color: var(--soft); font-weight: 400; }
.good { --tone: var(--good); } .bad { --tone: var(--bad); } .warn { --tone: var(--warn); }
.badge { padding: .05rem .6rem; border: 1px solid var(--tone); border-radius: 1rem; color: var(--tone);
  font-size: 13px; font-weight: 600; }
nav { display: flex; flex-wrap: wrap; gap: 3px; margin: 1.25rem 0 1.75rem; }
nav a { flex: 1 0 2.5rem; max-width: 8rem; padding-top: .15rem; border-top: 6px solid var(--tone, var(--line));
  color: var(--soft); font-size: 13px; text-align: center; text-decoration: none; }
section { position: relative; margin-left: .4rem; padding: 0 0 1.75rem 1.5rem; border-left: 2px solid var(--line); }
section::before { content: ''; position: absolute; top: 0; left: -10px; width: 18px; height: 18px; margin-top: 2px;
  border: 3px solid var(--page); border-radius: 50%; background: var(--tone, var(--line)); }
blockquote { max-height: 12em; margin: .25rem 0 .6rem; overflow: auto; white-space: pre-wrap; }
details { margin-top: .5rem; border: 1px solid var(--line); border-radius: 6px; overflow: hidden; }
summary { padding: .35rem .75rem; background: var(--card); cursor: pointer; }
details p { padding: 0 .75rem; }
pre { margin: 0; overflow-x: auto; tab-size: 4; }
pre > * { display: block; width: max-content; min-width: 100%; padding: 0 .75rem; text-decoration: none; }
ins { background: var(--added); } del { background: var(--removed); }
table { width: 100%; border-collapse: collapse; font-size: 13px; }
td, th { padding: .3rem .75rem; border-top: 1px solid var(--line); text-align: left; vertical-align: top; }
td:not(:nth-child(3)) { width: 1%; white-space: nowrap; }
td.bad { color: var(--bad); font-weight: 600; }
footer { padding-top: 1rem; border-top: 1px solid var(--line); }
`;
