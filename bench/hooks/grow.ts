// Gives a project 50,000 files, and its log a million events of earlier days.
import fs from 'node:fs';
import path from 'node:path';
import { EventStore } from '../../src/hooks/log/store.ts';

const [project, data] = process.argv.slice(2);

for (let i = 0; i < 50_000; i++) {
  const folder = path.join(project, 'lib', String(i % 500));
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, `${i}.ts`), `export const n = ${i};\n`);
}

const store = new EventStore(path.join(data, 'log/events.db'), 60_000);
const common = {
  at: Date.now() - 86_400_000,
  harness: 'claude',
  project,
  cwd: project,
  kind: 'after-tool',
  tool: 'shell',
  hooks: [],
};
const entry = (i) => [
  `0-${String(i).padStart(9, '0')}`,
  { ...common, conversation: `c${i >> 9}`, text: `npm test -- ${i}`, ms: 1 },
];
for (let from = 0; from < 1_000_000; from += 10_000)
  store.insert(Array.from({ length: 10_000 }, (_, i) => entry(from + i)));
store.db.close();
