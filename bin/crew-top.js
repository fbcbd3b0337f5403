#!/usr/bin/env node
// With this, the stack trace of a bug names lines in source/. It must come before the import.
process.setSourceMapsEnabled(true);
await import('../dist/cli.js');
