// CommonJS, because `require` is the one way to load a bundled library both synchronously and only on demand.
/* global exports, require */
/* eslint-disable @typescript-eslint/no-require-imports */
exports.jsonc = () => require('jsonc-parser');
exports.toml = () => require('smol-toml');
exports.yaml = () => require('yaml');
