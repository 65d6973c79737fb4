import { setTimeout as sleep } from 'node:timers/promises';
import { Sandbox } from '../test/support/sandbox.ts';
import { succeeded } from './measure.ts';

/** A committed project of `size` files, set up for Claude Code, and the command that is registered as its hook. */
export async function setUpProject(size: number, more: Record<string, string> = {}) {
  const files = Array.from({ length: size }, (_, i) => [`src/part${i % 100}/file${i}.ts`, `// ${i}\n`]);
  const box = new Sandbox({ git: false, files: { ...Object.fromEntries(files), ...more } });
  box.git('init', '-q');
  box.git('config', 'gc.auto', '0');
  succeeded(box.tack(['setup', '--yes', '--target', 'claude']));
  // Git rereads files that were written in the same second as its index.
  await sleep(1100);
  box.commit();
  return { box, hook: JSON.parse(box.read('.claude/settings.json')).hooks.PreToolUse[0].hooks[0].command };
}
