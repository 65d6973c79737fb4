import fs from 'node:fs';
import path from 'node:path';
import { builtInCatalog } from '../../src/catalog/catalog.ts';
import { clearFit } from '../../src/catalog/search/pointer.ts';
import { searchCatalog } from '../../src/catalog/search/search.ts';

export const REQUEST_SETS = path.resolve(import.meta.dirname, '../fixtures/consult');

/** Model-labelled requests. `expect` holds the ECC names that would serve; none means that no skill is called for. */
export function readRequests(file: string) {
  const lines = fs.readFileSync(path.resolve(REQUEST_SETS, file), 'utf8').trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}

const serves = (item, request) => item.replaces.some((id) => request.expect.includes(id.split(':')[1]));

/** Shares of right answers, with no help from a project's stack. A request that no item replaces counts as a miss. */
export function measure(host, requests, items = builtInCatalog().items) {
  const options = { items, stacks: [] };
  const ranked = requests
    .filter((request) => request.expect.length > 0)
    .map((request) => ({
      ...request,
      rank: searchCatalog(host, request.query, options).findIndex(({ item }) => serves(item, request)),
    }));
  const pointed = requests.flatMap((request) => {
    const skill = clearFit(host, items, request.query, options);
    return skill ? [serves(skill, request)] : [];
  });
  const share = (list, test) => list.filter(test).length / list.length;
  const chinese = ranked.filter(({ lang }) => lang === 'zh');
  return {
    top1: share(ranked, ({ rank }) => rank === 0),
    top5: share(ranked, ({ rank }) => rank >= 0),
    chineseTop5: share(chinese, ({ rank }) => rank >= 0),
    pointerRight: share(pointed, Boolean),
    counts: {
      needs: ranked.length,
      chinese: chinese.length,
      others: requests.length - ranked.length,
      pointers: pointed.length,
    },
  };
}
