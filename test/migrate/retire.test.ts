import fs from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../support/index.ts';

const HOOK = { type: 'command', command: 'node ~/.claude/scripts/hooks/run-with-flags.js x' };
const SHIPPED = {
  '.claude/agents/planner.md': 'Plans.',
  '.claude/rules/common.md': 'Rules.',
  '.claude/rules/imported.md': 'More rules.',
  '.claude/scripts/hooks/run-with-flags.js': 'run()',
  '.claude/skills/one/SKILL.md': 'See the notes.',
  '.claude/skills/one/notes.md': 'Notes.',
  '.codex/config.toml': 'sandbox_mode = "read-only"\n[agents.scout]\nconfig_file = "agents/scout.toml"\n',
  '.codex/agents/scout.toml': 'model = "x"\n',
};

function withEcc() {
  const box = sandbox();
  for (const [name, content] of Object.entries(SHIPPED))
    box.write({ [`~/${name}`]: content, [`~/ecc/${name}`]: content });
  for (const target of ['claude', 'codex']) {
    const operations = Object.keys(SHIPPED)
      .filter((name) => name.startsWith(`.${target}`))
      .map((name) => ({
        kind: 'copy-file',
        destinationPath: box.path(`~/${name}`),
        sourcePath: box.path(`~/ecc/${name}`),
      }));
    operations.push({ ...operations[0], sourcePath: box.path('~/ecc/.claude/rules/common.md') });
    const ledger = { target: { target }, request: { profile: 'core' }, operations };
    box.write({ [`~/.${target}/ecc-install-state.json`]: JSON.stringify(ledger) });
  }
  fs.chmodSync(box.path('~/.claude/scripts/hooks/run-with-flags.js'), 0o755);
  box.write({
    '~/.claude/settings.json': JSON.stringify({
      enabledPlugins: { 'ecc@ecc': true },
      hooks: { Stop: [{ hooks: [HOOK] }] },
    }),
    '~/.claude/CLAUDE.md': '@rules/imported.md\n',
    '~/.claude/skills/one/SKILL.md': 'See the notes, which I like.',
  });
  return box;
}

test('settings and what the remaining files use stay, and the rest comes back as it was', () => {
  const box = withEcc();
  const before = box.snapshot();
  const { files } = box.json(['migrate', 'ecc', '--yes', '--retire-files']);
  const needed = [
    '.claude/rules/imported.md',
    '.claude/skills/one/notes.md',
    '.codex/config.toml',
    '.codex/agents/scout.toml',
  ];
  expect(files).toMatchObject({ unedited: 3, needed: needed.map((name) => box.path(`~/${name}`)) });
  expect(box.read('~/.codex/config.toml')).toContain('read-only');
  // `ecc uninstall` deletes whatever its ledger names.
  expect(['.claude', '.codex'].filter((name) => box.exists(`~/${name}/ecc-install-state.json`))).toEqual([]);

  expect(box.tack(['migrate', 'ecc', '--yes', '--restore'], { env: { CLAUDECODE: '1' } }).code).toBe(1);
  box.tack(['uninstall', '--scope', 'user', '--yes']);
  expect(box.json(['migrate', 'ecc', '--yes', '--restore']).blocked).toEqual([]);
  expect(box.snapshot()).toEqual(before);
});

test('going back replaces neither our files nor settings made since', () => {
  const box = withEcc();
  box.tack(['migrate', 'ecc', '--yes', '--retire-files']);
  const settings = () => JSON.parse(box.read('~/.claude/settings.json'));
  box.write({ '~/.claude/settings.json': JSON.stringify({ ...settings(), model: 'opus' }) });
  expect(box.json(['migrate', 'ecc', '--yes', '--restore']).blocked).toEqual([box.path('~/.claude/agents/planner.md')]);
  expect(settings()).toMatchObject({ model: 'opus', enabledPlugins: { 'ecc@ecc': true } });
  expect(settings().hooks.Stop).toContainEqual({ hooks: [HOOK] });

  box.tack(['uninstall', '--scope', 'user', '--yes']);
  expect(box.json(['migrate', 'ecc', '--yes', '--restore'])).toMatchObject({ files: 1, blocked: [] });
  expect(settings().hooks).toEqual({ Stop: [{ hooks: [HOOK] }] });
});
