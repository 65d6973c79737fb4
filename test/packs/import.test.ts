import fs from 'node:fs';
import { expect, test } from 'vitest';
import { fakeSecret } from '../safety/fake-secrets.ts';
import { sandbox } from '../support/index.ts';
import { installed, ok, project, skill, variable } from './support.ts';

const mcp = (mcpServers: object) => JSON.stringify({ mcpServers });

test("a Cursor user's config reaches Claude Code and Codex in one step, and Cursor gets nothing twice", () => {
  const files = {
    '.cursor/rules/api/style.mdc':
      '\ufeff---\r\ndescription: API style\r\nglobs: src/**/*.{ts,tsx},*.sql\r\nalwaysApply: false\r\n---\r\nVersion every route.\r\n',
    '.cursor/rules/always.mdc': '---\ndescription:\nglobs:\nalwaysApply: true\n---\nWrite in British English.',
    '.cursor/rules/release.mdc': '---\ndescription: How we release\nalwaysApply: false\n---\nTag first.',
    '.cursor/commands/Ship It.md': '# Ship\nShip it.',
    '.cursor/agents/scout.md': '---\nname: scout\ndescription: Looks.\nreadonly: true\n---\nLook.',
    '.cursor/skills/dig/SKILL.md': skill('dig'),
    '.cursor/skills/dig/references/a.md': 'Deeper.',
    '.cursor/mcp.json': mcp({
      db: { command: 'db-server', env: { LOG: 'debug', DB_TOKEN: variable('env:DB_TOKEN') } },
    }),
  };
  const box = sandbox({ files });
  const args = ['import', '--target', 'cursor,claude,codex', '--profile', 'none'];
  const before = box.snapshot();
  expect(ok(box.tack([...args, '--dry-run'])).stdout).toContain('Copying 7 items');
  expect(box.snapshot()).toEqual(before);

  ok(box.tack([...args, '--yes']));
  for (const [file, content] of Object.entries(files)) expect(box.read(file)).toBe(content);
  expect(box.read('.claude/rules/tack-api-style.md')).toMatch(/src\/\*\*\/\*\.\{ts,tsx\}.*\n.*\*\*\/\*\.sql/);
  expect(box.read('AGENTS.md')).toContain('British English');
  expect(box.read('.claude/agents/scout.md')).not.toContain('Edit');
  expect(box.read('.codex/config.toml')).toMatch(/db-server[\s\S]*DB_TOKEN/);
  expect(JSON.parse(box.read('.mcp.json')).mcpServers.db.env.LOG).toBe('debug');
  expect(installed(box, '.cursor/rules')).toEqual(['always.mdc', 'api', 'release.mdc']);
  expect(installed(box)).toEqual(['dig', 'release', 'ship-it']);
  expect(box.read('.claude/skills/dig/references/a.md')).toBe('Deeper.');
  expect([...installed(box, '.codex/skills'), ...installed(box, '.agents/skills')]).toEqual(
    expect.arrayContaining(['dig', 'ship-it']),
  );
  ok(box.tack(['sync', '--check']));
  expect(ok(box.tack(['import', '--yes'])).stdout).toContain('Nothing new');
});

test("a Claude Code user's config reaches Gemini, without what tackroom generated or the home folder holds", () => {
  const box = project('claude', [], {
    files: {
      'CLAUDE.md': '# Shop\nPrices are in cents.\n',
      '.claude/commands/db/reset.md': '---\nargument-hint: [name]\n---\nReset $ARGUMENTS.',
      '.claude/agents/bad.md': '---\nname: x\n  y: [\n- z\n---\nx',
      '~/.claude/skills/personal/SKILL.md': skill('personal'),
    },
  });
  const result = box.json(['import', '--target', 'gemini', '--yes']);
  expect(result.imported.map(({ id }) => id)).toEqual(['command:db-reset', 'rule:claude-instructions']);
  expect(result.skipped).toEqual([expect.stringContaining('.claude/agents/bad.md')]);
  expect(box.read('GEMINI.md')).toContain('Prices are in cents.');
  expect(box.read('.gemini/commands/db-reset.toml')).toContain('Reset {{args}}.');
  expect(box.exists('.claude/rules/tack-claude-instructions.md')).toBe(false);

  box.write({ 'CLAUDE.md': 'Prices are in euros.\n' });
  expect(box.tack(['import', '--yes']).stdout).toContain('--force replaces it');
  ok(box.tack(['import', '--force', '--yes']));
  expect(box.read('GEMINI.md')).toContain('euros');
  expect(box.json(['import', '--from', 'user', '--yes']).imported).toMatchObject([{ id: 'skill:personal' }]);
});

test('every secret becomes a variable, and a link out of the project is not followed', () => {
  const secrets = [1, 2, 3, 4]
    .map((seed) => fakeSecret('github', seed))
    .concat('hunter2', 'plainword', 'opensesame', 'sesame99', 'quietword');
  const box = sandbox({
    files: {
      '.cursor/mcp.json': mcp({
        hub: {
          command: 'hub',
          args: ['--token', secrets[5], `--key=${secrets[0]}`],
          env: { GH: secrets[1], DB_PASSWORD: secrets[4] },
        },
        sql: { command: 'sql', args: [`postgres://app:${secrets[6]}@localhost/shop`] },
        web: {
          url: `https://example.test/mcp?api_key=${secrets[7]}`,
          headers: { Authorization: `Bearer ${secrets[2]}`, 'X-Api-Key': secrets[8], 'X-Team': 'shop' },
        },
      }),
      '.cursorrules': `Push with ${secrets[3]}.`,
      '~/private.md': 'my private notes',
    },
  });
  fs.symlinkSync(box.path('~/private.md'), box.path('CLAUDE.md'));
  const { stdout } = ok(box.tack(['import', '--target', 'codex,gemini', '--profile', 'none', '--yes']));
  const written = Object.entries(box.snapshot(box.project)).filter(([name]) => !/\.cursor/.test(name));
  for (const secret of [...secrets, 'my private notes']) expect(stdout + JSON.stringify(written)).not.toContain(secret);
  expect(stdout).toMatch(/set HUB_TOKEN, HUB_KEY, GH, DB_PASSWORD in your environment/);
  expect(box.read('.tack/mcp/web.toml')).toMatch(
    /api_key=\$\{WEB_API_KEY\w*\}[\s\S]*bearer_env = "WEB_TOKEN"[\s\S]*X-Team = "shop"/,
  );
  expect(box.read('.tack/mcp/sql.toml')).toContain(`app:${variable('SQL_PASSWORD')}@localhost`);
});

test("a password after a short flag, and a skill's local secrets, stay out of .tack/", () => {
  const box = sandbox({
    files: {
      '.cursor/mcp.json': JSON.stringify({
        mcpServers: { db: { command: 'db', args: ['--pw', 'plainone', '--db-pass', 'plaintwo'] } },
      }),
      '.claude/skills/ship/SKILL.md': '---\nname: ship\ndescription: Ships.\n---\nShip it.\n',
      '.claude/skills/ship/.env.production': 'LOGIN=plainthree\n',
      '.claude/skills/ship/.env.example': 'LOGIN=\n',
    },
  });
  ok(box.tack(['import', '--yes', '--target', 'claude', '--profile', 'none']));
  expect(box.read('.tack/mcp/db.toml')).not.toContain('plain');
  expect(box.exists('.tack/skills/ship/.env.production')).toBe(false);
  expect(box.exists('.tack/skills/ship/.env.example')).toBe(true);
});

test('an import of one instruction file by another is not copied', () => {
  const box = sandbox({
    files: {
      'AGENTS.md': 'Prices are in cents.\n',
      'CLAUDE.md':
        '@AGENTS.md\r\n\r\nPlan first, as @./AGENTS.md, says.\n@docs/api.md\nWrite `@AGENTS.md` to import.\n',
      '.claude/CLAUDE.md': '- @../AGENTS.md\nBe brief.\n',
      '.claude/rules/shared.md': '@../../AGENTS.md\n',
    },
  });
  expect(box.json(['import', '--target', 'codex,gemini', '--profile', 'none', '--yes']).skipped).toEqual([]);
  for (const file of ['AGENTS.md', 'GEMINI.md']) {
    expect(box.read(file).match(/@[\w./]+`?/g)).toEqual(['@docs/api.md', '@AGENTS.md`']);
    expect(box.read(file).match(/in cents|as \.\/AGENTS\.md, says|Be brief/g)).toHaveLength(3);
  }
});
