import path from 'node:path';
import { startServer } from '../../test/memory/mcp-client.ts';
import { outsidePackage } from '../../test/support/outside-package.ts';
import { Sandbox } from '../../test/support/sandbox.ts';
import { elapsed, interleave, percentile, report, succeeded } from '../measure.ts';
import { corpus, writeNotes } from '../memory/corpus.ts';
import { LAYOUTS, readLocomo, recall } from '../memory/locomo.ts';

const PEER = 'reference server';
const CALLS = 300;
/** The peer reads its whole file on every call, so it takes one turn in this many. */
const PEER_EVERY = 15;

export default async function memory() {
  const peer = path.join(outsidePackage('@modelcontextprotocol/server-memory', '2026.8.31'), 'dist/index.js');
  for (const size of (process.env.MEMORY_SIZES ?? '10000,100000').split(',').filter(Boolean)) {
    await inSandbox((box) => speed(box, peer, Number(size)));
  }
  if (process.env.LOCOMO_FILE) await retrieval(process.env.LOCOMO_FILE);
  else console.log("\nSet LOCOMO_FILE to the path of LoCoMo's locomo10.json to measure recall.");
}

async function inSandbox(work) {
  const box = new Sandbox();
  try {
    return await work(box);
  } finally {
    box.remove();
  }
}

/** Writes the same notes straight into both stores. */
function seed(box: Sandbox, notes) {
  writeNotes(box, notes);
  box.write({
    '~/peer.jsonl': notes.map((note, i) => JSON.stringify({ type: 'entity', ...entityOf(note, i) })).join('\n'),
  });
}

const entityOf = ({ title, body }, key) => ({ name: `${title} ${key}`, entityType: 'note', observations: [body] });

async function speed(box: Sandbox, peerProgram: string, size: number) {
  const { note, question } = corpus();
  seed(box, Array.from({ length: size }, note));
  const indexing = await elapsed(() => succeeded(box.tack(['memory', 'search', 'first'])));
  const startPeer = () =>
    startServer(box, { args: [peerProgram], env: { MEMORY_FILE_PATH: box.path('~/peer.jsonl') } });
  const [ours, peer] = [await startServer(box), await startPeer()];
  const firstSearch = await elapsed(() => ours.titles(question()));

  const times = { search: { ours: [], peer: [] }, save: { ours: [], peer: [] } };
  for (let i = 0; i < CALLS; i++) {
    const [query, saved] = [question(), note()];
    times.search.ours.push(await elapsed(() => ours.titles(query)));
    times.save.ours.push(await elapsed(async () => (await ours.save(saved.title, saved.body)).id.length));
    if (i % PEER_EVERY !== 0) continue;
    times.search.peer.push(await elapsed(() => peer.call('search_nodes', { query })));
    times.save.peer.push(await elapsed(() => peer.call('create_entities', { entities: [entityOf(saved, `new${i}`)] })));
  }
  await Promise.all([ours.close(), peer.close()]);

  console.log(`\n| Through MCP, ${size} memories | median ms | p95 ms | ${PEER}, median ms | times faster |`);
  console.log('| --- | --- | --- | --- | --- |');
  for (const [name, { ours, peer }] of Object.entries(times)) {
    const [median, theirs] = [percentile(ours, 0.5), percentile(peer, 0.5)];
    const cells = [median, percentile(ours, 0.95), theirs, theirs / median].map((value) => value.toFixed(1));
    console.log(`| ${name} | ${cells.join(' | ')} |`);
  }
  let conversation = 0;
  const start = () =>
    JSON.stringify({
      hook_event_name: 'SessionStart',
      source: 'startup',
      session_id: `s${conversation++}`,
      cwd: box.project,
    });
  const others = await interleave(
    {
      'start the server': async () => (await startServer(box)).close(),
      [`start the ${PEER}`]: async () => (await startPeer()).close(),
      'tack memory search': () => succeeded(box.tack(['memory', 'search', question()])),
      'tack memory save': () => succeeded(box.tack(['memory', 'save', '--title', 'Note', '--body', note().body])),
      'start-of-conversation hook, one-shot': () => succeeded(box.tack(['hook', 'claude'], { input: start() })),
    },
    5,
  );
  report(`Other waits, ${size} memories`, {
    ...others,
    "a server's first search": firstSearch,
    'building the index': indexing,
  });
}

async function retrieval(file: string) {
  console.log('\n| LoCoMo, one memory per turn | questions | evidence recall at 10 |\n| --- | --- | --- |');
  for (const [name, layout] of Object.entries(LAYOUTS)) {
    const recalls = [];
    for (const { turns, questions } of readLocomo(file)) {
      await inSandbox(async (box) => {
        const { call, close } = await startServer(box);
        const turnOf = new Map();
        for (const turn of turns) turnOf.set((await call('memory_save', layout(turn))).id, turn.id);
        for (const { question: query, evidence } of questions) {
          const { results } = await call('memory_search', { query, limit: 10 });
          recalls.push(
            recall(
              evidence,
              results.map(({ id }) => turnOf.get(id)),
            ),
          );
        }
        await close();
      });
    }
    const mean = recalls.reduce((sum, value) => sum + value, 0) / recalls.length;
    console.log(`| ${name} | ${recalls.length} | ${(100 * mean).toFixed(1)}% |`);
  }
}
