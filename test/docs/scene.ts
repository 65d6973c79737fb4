import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { Conversation } from '../checkpoints/support.ts';
import { CART, PLAN } from '../flow/shop.ts';
import { instinctFile } from '../migrate/ecc-data.ts';
import { ok, publish, skill, writePack } from '../packs/support.ts';
import { mockService } from '../queue/support.ts';
import { task, withStandIn } from '../runs/project.ts';
import { reach } from '../runs/support.ts';
import { sandbox } from '../support/index.ts';

// A project in which the docs' command lines can run as they are typed. A new line that needs something to exist gets
// a row in NEEDS, and one that cannot run here gets a row in CANNOT_RUN.

/** These are only checked against the command definitions. */
const CANNOT_RUN: [RegExp, why: string][] = [
  [/^(?!curl |cd your-project$)(?!.*\btack )/, 'is not ours to run, or builds and tests this repository, as CI does'],
  [/TACK_DATABASE_URL|^tack worker|--label |^ssh /, 'needs other machines; see test/queue/postgres.system.test.ts'],
  [/^(?:claude|gemini|codex) |--harness \S*(?:,|codex).*|runs trust/, 'needs a real client; see test/clients'],
];
const RUNS_ANYWAY = /^tack mcp/;
export const whyNotRun = (line: string) =>
  RUNS_ANYWAY.test(line) ? undefined : CANNOT_RUN.find(([pattern]) => pattern.test(line))?.[1];

const FILES = {
  'package.json': '{ "type": "module", "scripts": { "test": "true" } }\n',
  'src/cart.js': CART,
  'test/cart.test.js': '',
  'plan.md': PLAN,
  'docs/plan.md': PLAN,
  'notes.md': 'The redirect is left to do.\n',
  'TODO.md': '- [ ] Write the release notes\n',
  'memory.jsonl': '{"type":"entity","name":"Postgres","entityType":"service","observations":["Holds orders"]}\n',
  'payload.json': '{"hook_event_name":"SessionEnd","session_id":"one"}',
  'team-instincts.yaml': instinctFile('small-commits', 'Commit in small steps.'),
  '.tack/eval.toml': 'version = 1\n[[tasks]]\nname = "a"\nprompt = "Say so."\ncheck = "true"\n',
  '~/.config/tack/tack.toml': '[checks]\ntest = "true"\n',
  '~/.curlrc': 'fail\n',
  '~/some-pack/SKILL.md': skill('some-pack'),
};

/** What a line needs, made once before the first line that matches. A string stands for the first group from then on. */
const NEEDS: [RegExp, (scene: Scene) => unknown][] = [
  [/(~\/your-project)/, ({ box }) => box.project],
  [/^cd (your-project)/, ({ box }) => box.project],
  [
    /anthropics\/skills/,
    ({ box }) => {
      const url = publish(box, { 'pdf/SKILL.md': skill('pdf'), 'docx/SKILL.md': skill('docx') });
      for (const ending of ['', '.git'])
        box.git('config', '--global', '--add', `url.${url}.insteadOf`, `https://github.com/anthropics/skills${ending}`);
    },
  ],
  [
    /ecc-universal/,
    ({ box }) => {
      const folder = writePack(
        box,
        { 'package.json': '{"version":"2.0.0"}', 'skills/customs/SKILL.md': skill('customs') },
        'package',
      );
      program(box, 'npm', `for last; do :; done\ntar czf "$last/pack.tgz" -C '${path.dirname(folder)}' package`);
    },
  ],
  [/(?:root|remove) ecc-universal/, ({ tack }) => void tack('add npm:ecc-universal --yes')],
  [
    /runs (?:send|approve|deny|stop) (k3v9)/,
    async ({ box }) => {
      const { id } = box.json(['run', task([{ ask: 'make deploy' }])]);
      return (await reach(box, id, 'waiting')).id;
    },
  ],
  [/\b(k3v9)\b/, ({ box }) => box.json(['run', task([{ write: 'fix.txt', content: 'Fixed.\n' }]), '--wait']).id],
  [/(http:\/\/localhost:4318)/, ({ service }) => service],
  [
    /^tack (?:diff|undo|sessions)/,
    async ({ box }) => {
      const conversation = Object.assign(new Conversation(box), { id: '3f2a9c' });
      for (const name of ['one', 'two']) {
        await conversation.prompt(`Write ${name}`);
        await conversation.write(`${name}.txt`, `${name}\n`);
        await conversation.stop();
      }
    },
  ],
  [/undo (12)/, () => '1'],
  [
    /allow (3f9c2a71)/,
    async ({ box, tack }) => {
      box.write({ 'src/cart.js': 'Unsaved.\n' });
      await new Conversation(box).send('PreToolUse', {
        tool_name: 'Bash',
        tool_input: { command: 'git reset --hard' },
        permission_mode: 'bypassPermissions',
      });
      box.write({ 'src/cart.js': CART });
      return tack('allow').refusals[0].id;
    },
  ],
  [/(mem_20260301_\w+)/, ({ tack }) => tack('memory save --title Retries --body Three').id],
  [
    /"Billing service"/,
    ({ box }) => void box.json(['memory', 'save', '--title', 'Billing service', '--entity-type', 'service']),
  ],
  [
    /^tack instincts/,
    ({ box, tack }) => {
      for (const id of ['pnpm-not-npm', 'prefer-pnpm-to-npm'])
        box.write({ [`~/mine/${id}.yaml`]: instinctFile(id, `Follow ${id}.`) });
      for (const id of ['pnpm-not-npm', 'prefer-pnpm-to-npm']) tack(`instincts import ../mine/${id}.yaml --yes`);
    },
  ],
  [
    /^tack flow (?!start)/,
    ({ box, tack }) => {
      if (!box.json(['flow', 'status']).step) tack('flow start add-feature discounts');
    },
  ],
  [
    /^tack flow report/,
    ({ box, tack }) => void (box.json(['flow', 'status']).step ?? tack('flow start add-feature discounts')),
  ],
  [/^tack lint$/, ({ box }) => box.write({ '.tack/skills/release-checklist/SKILL.md': skill('release-checklist') })],
  [/^tack flow approve/, ({ tack }) => void tack('flow next --notes Read --plan plan.md')],
  [/canvas await docs/, ({ tack }) => void tack('canvas open docs/plan.md')],
  [/canvas (await)/, () => 'await --timeout 0'],
  [/task retry (12)/, ({ tack }) => tack('task add --shell true --wait').id],
  [
    /cron approve (review)/,
    ({ box }) => box.json(['cron', 'add', '@daily', 'Look', '--name', 'proposed'], AS_AGENT).name,
  ],
  [/route approve (review)/, ({ box }) => box.json(['route', 'add', 'proposed', 'Look'], AS_AGENT).name],
  [/task .*\b(12(?: 13)?)\b/, ({ box }) => String(box.json(['task', 'add', '--shell', 'true'], AS_AGENT).id)],
  [
    /^tack cron (?!add)\w+ review/,
    ({ tack }) => void tack('cron add 2099-01-01T09:00 --shell true --name review --yes'),
  ],
  [/^tack route (?!add)\w+ review/, ({ tack }) => void tack('route add review Review --yes')],
  // A port that is free, which `route listen` then remembers.
  [/route listen|:(7461)\//, ({ tack }) => new URL(tack('route listen --port 0 --yes').url).port],
  [/^curl /, ({ tack }) => void tack('daemon resume --yes')],
  [/(\$TOKEN)/, ({ tack }) => tack('route secret alert --yes').secret],
];

const AS_AGENT = { env: { CLAUDECODE: '1' } };

const program = (box, name: string, script = '') =>
  fs.writeFileSync(path.join(box.bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });

export class Scene {
  box = sandbox({ files: FILES });
  service: string;
  #made = new Map();

  /** Set up, with a stand-in for Claude Code. Whatever would go to another host goes nowhere, or to a mock. */
  static async open() {
    const scene = new Scene();
    const { box } = scene;
    onTestFinished(() => {
      for (const plan of ['plan.md', 'docs/plan.md'])
        if (box.exists(`${box.data}/canvas`)) box.tack(['canvas', 'end', plan]);
    });
    scene.service = (await mockService(() => '[]')).url;
    Object.assign(box.env, {
      BROWSER: 'none',
      GIT_ALLOW_PROTOCOL: 'file',
      GITHUB_API_URL: scene.service,
      TERM: 'xterm',
    });
    for (const name of ['gh', 'npm', 'systemctl', 'loginctl', 'launchctl']) program(box, name);
    withStandIn(box).commit();
    return scene;
  }

  tack = (words: string) => JSON.parse(ok(this.box.tack([...words.split(' '), '--json'])).stdout);

  /** Makes what the line needs, and returns it with real ids in place of the docs' own. */
  async prepare(typed: string) {
    let line = typed;
    for (const [pattern, make] of NEEDS) {
      const [matched, placeholder] = pattern.exec(line) ?? [];
      if (!matched) continue;
      if (!this.#made.has(pattern)) this.#made.set(pattern, await make(this));
      if (placeholder) line = line.replace(placeholder, this.#made.get(pattern));
    }
    return line;
  }
}

/** Whether a line goes on until it is interrupted. */
export const isEndless = (line: string) =>
  /^tack (?:log .*--follow|dashboard|daemon$|mcp|runs mcp|pack serve)/.test(line);
