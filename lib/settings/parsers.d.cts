export function jsonc(): typeof import('jsonc-parser');
export function toml(): typeof import('smol-toml');
export function yaml(): typeof import('yaml');
