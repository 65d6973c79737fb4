import fs from 'node:fs';
import path from 'node:path';
import { formatMemory } from '../../src/memory/memory-file.ts';
import { REPO, type Sandbox } from '../../test/support/sandbox.ts';

/** Seeded notes and questions made of the catalog's own words, each as frequent as it is there. */
export function corpus() {
  const folder = path.join(REPO, 'catalog/skills');
  const words = fs
    .readdirSync(folder)
    .flatMap((skill) => fs.readFileSync(path.join(folder, skill, 'SKILL.md'), 'utf8').match(/[A-Za-z]{2,}/g));
  let state = 1;
  const next = (below: number) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
  const phrase = (length: number) => Array.from({ length }, () => words[next(words.length)]).join(' ');
  return {
    note: () => ({ title: phrase(5), body: `${phrase(15 + next(50))}.` }),
    question: () => `What about ${phrase(2 + next(7))}?`,
  };
}

/** Writes notes straight into the project's memory. */
export function writeNotes(box: Sandbox, notes) {
  const { memory: sample } = box.json(['memory', 'save', '--title', 'First', '--body', 'The first.']);
  for (const [i, note] of notes.entries()) {
    const createdAt = new Date(Date.parse(sample.createdAt) - (notes.length - i) * 60_000).toISOString();
    const id = `mem_seed${i}`;
    fs.writeFileSync(
      path.join(path.dirname(sample.path), `${id}.md`),
      formatMemory({ ...sample, ...note, id, createdAt }),
    );
  }
}
