// CommonJS, so that the library's Unicode tables are set up only when some text needs them.
/* global exports, require */
/* eslint-disable @typescript-eslint/no-require-imports */
let measure;
exports.stringWidth = (text) => (measure ??= require('string-width').default)(text);
