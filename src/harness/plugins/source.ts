import type { RegisteredEvent } from '../layout.ts';

/**
 * A generated plugin. Its `handlers` may call `ask(payload, cwd)`, which runs the hook command and resolves to its
 * verdict. It never rejects, because these hosts deny a tool call when a handler throws.
 */
export function pluginSource(events: RegisteredEvent[], handlers: string): string {
  const timeoutMs = Math.max(...events.map(({ timeout }) => timeout));
  return `// Written by tackroom, and rewritten by \`tack setup\`. It passes each event to the hook engine.
// deno-lint-ignore-file
/* eslint-disable */
/* eslint eslint-comments/no-unlimited-disable: off */
// @ts-nocheck
import { exec } from 'node:child_process';

const COMMAND = ${JSON.stringify(events[0]?.command)};

function ask(payload, cwd) {
  return new Promise((resolve) => {
    const input = JSON.stringify({ ...payload, cwd });
    const child = exec(COMMAND, { timeout: ${timeoutMs}, windowsHide: true }, (_error, stdout) => resolve(stdout));
    child.stdin.on('error', () => {}).end(input);
  })
    .then((stdout) => JSON.parse(stdout) ?? {})
    .catch(() => ({}));
}
${handlers}`;
}
