import path from 'node:path';
import { onTestFinished } from 'vitest';
import type { Sandbox } from '../../support/sandbox.ts';
import { CLIENTS, type ClientName } from './clients.ts';
import type { Step } from './mock-model.ts';
import { wireClient } from './wiring.ts';

export { CLIENTS, type ClientName } from './clients.ts';
export type { Step } from './mock-model.ts';
export { USAGE } from './protocols.ts';

/** An MCP server over stdio with one tool, `echo`, as `[command, ...args]`. */
export const ECHO_SERVER = [process.execPath, path.join(import.meta.dirname, 'echo-server.mjs')];

/**
 * Puts the real client on the sandbox's PATH, wired to a new mock model, which is returned and stops with the test.
 * Whoever then starts `claude`, `codex` and so on in the sandbox reaches that model: script it with
 * `model.script(steps, textInThePrompt)`. The wiring is in the PATH entry, but for Gemini's and OpenClaw's home config.
 */
export async function connectClient(name: ClientName, box: Sandbox) {
  const model = await wireClient(name, box);
  onTestFinished(() => {
    model.stop();
    if (model.failure) throw model.failure;
  });
  return model;
}

/**
 * One unattended run of a real client, with its permission prompts off. `args` are added to the client's own, such as
 * `['--resume', id]`. `sandboxed` leaves the client's permissions and sandbox as its settings have them.
 * `results[i]` is what the model was told of `steps[i]`; `requests[0].text` is all it saw at first.
 */
export async function runClient(
  name: ClientName,
  box: Sandbox,
  { prompt = 'Do the task.', steps = [] as Step[], args = [] as string[], env = {}, cwd = '.', sandboxed = false } = {},
) {
  const model = await connectClient(name, box);
  const { requests, results } = model.script(steps);
  const line = CLIENTS[name].headless(prompt, args).filter((word) => !(sandboxed && /^--dangerously/.test(word)));
  const { child, done } = box.start(path.join(box.bin, name), line, { env, cwd });
  onTestFinished(() => void child.kill());
  child.stdin.end();
  const { code, stdout, stderr } = await done;
  if (model.failure) throw model.failure;
  return { code, stdout, stderr, requests, results, allRequests: model.requests };
}
