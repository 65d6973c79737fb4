import { onTestFinished } from 'vitest';
import { saveMemory } from '../../src/memory/save.ts';
import { searchMemory } from '../../src/memory/search.ts';
import { MemoryStore } from '../../src/memory/store.ts';
import { sandbox } from '../support/index.ts';
import { startServer } from './mcp-client.ts';

const PERSON = { harness: 'user', isAgent: false };
export const AS_AGENT = { env: { CLAUDECODE: '1' } };
export const FAKE_TOKEN = ['ghp', 'R8x2Kq9LmZ4vT7bN1cW6yH3dF5gJ0sPaE2uX'].join('_');

export async function serverIn(box, options = {}) {
  const server = await startServer(box, options);
  onTestFinished(server.close);
  return server;
}

/** The memory functions, called directly in a fresh sandbox. */
export function vault(now = Date.now) {
  const box = sandbox();
  const store = new MemoryStore({ ...box.host, now });
  onTestFinished(() => store.close());
  return {
    box,
    store,
    save: (title: string, body: string, more = {}) => saveMemory(store, { title, body, ...more }, PERSON).memory,
    titles: (query: string, filter = {}) => searchMemory(store, query, filter).map(({ title }) => title),
  };
}

export function cli(box) {
  const run = (args: string[], options = {}) => box.json(['memory', ...args], options);
  return {
    run,
    save: (title: string, body: string, ...flags: string[]) =>
      run(['save', '--title', title, '--body', body, ...flags]).memory,
    titles: (query: string, options = {}) => run(['search', query], options).results.map(({ title }) => title),
  };
}

export const ECC_ID = 'mem_20260105_0123456789abcdef0123';
export const eccFile = (scope = 'project', id = ECC_ID) => `---
schema: "ecc.memory.v1"
id: "${id}"
title: "Retry policy: three tries"
kind: "decision"
scope: "${scope}"
trust: "unreviewed"
status: "active"
source_harness: "codex"
target_harnesses: ["all"]
tags: ["http"]
links: []
created_at: "2026-01-05T10:00:00.000Z"
updated_at: "2026-01-05T10:00:00.000Z"
---

Back off with jitter.
`;
