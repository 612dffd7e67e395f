/** Exact npm versions, or one release file with its hash. */
export type Source = { npm: Record<string, string> } | { url: string; sha256: string };

const VSCODE = { npm: { 'vscode-langservers-extracted': '4.10.0' } };

/** By server name. An entry belongs here only once test/lsp/check-catalog.ts has installed and started it on Node 20. */
export const CATALOG: Readonly<Record<string, Source>> = {
  json: VSCODE,
  css: VSCODE,
  html: VSCODE,
  yaml: { npm: { 'yaml-language-server': '1.25.0' } },
  dockerfile: { npm: { 'dockerfile-language-server-nodejs': '0.15.0' } },
  typescript: { npm: { 'typescript-language-server': '5.3.0', typescript: '5.9.3' } },
  pyright: { npm: { pyright: '1.1.414' } },
  bash: { npm: { 'bash-language-server': '5.8.1' } },
};

export function describeSource(source: Source): string {
  if ('url' in source) return source.url;
  return Object.entries(source.npm)
    .map(([name, version]) => `${name}@${version}`)
    .join(' ');
}
