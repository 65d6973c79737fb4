import fs from 'node:fs';
import path from 'node:path';
import type { Sandbox } from '../../support/sandbox.ts';
import { CLIENTS, type ClientName } from './clients.ts';
import { MockModel } from './mock-model.ts';
import { requireLoopbackOnly } from './network.ts';
import { commandOf, ripgrep } from './programs.ts';
import { quoted } from './tools.ts';

function putOnPath(box: Sandbox, name: string, words: string[], env = {}) {
  // A variable that the caller sets wins, so a test can take a client's trust away.
  const defaults = Object.entries(env).map(
    ([key, value]) => `[ "\${${key}+set}" ] || export ${key}=${quoted(value)}\n`,
  );
  const script = `#!/bin/sh\n${defaults.join('')}exec ${words.map(quoted).join(' ')} "$@"\n`;
  fs.writeFileSync(path.join(box.bin, name), script, { mode: 0o755 });
}

/** Puts the real client on the sandbox's PATH, wired to a new mock model, which the caller must stop. */
export async function wireClient(name: ClientName, box: Sandbox) {
  requireLoopbackOnly();
  const client = CLIENTS[name];
  const model = await new MockModel(client.tools((file) => box.path(file))).start();
  client.configure?.(box, model.url);
  putOnPath(box, name, [...commandOf(client), ...(client.flags?.(model.url) ?? [])], client.env(model.url, box));
  putOnPath(box, 'rg', [ripgrep()]);
  return model;
}
