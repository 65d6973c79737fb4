import fs from 'node:fs';
import path from 'node:path';
import { listFolder } from '../base/files.ts';
import { count } from '../base/words.ts';
import { type Standing, standingText } from '../budget/standing-text.ts';
import { estimateTokens } from '../catalog/tokens.ts';
import { neutralLayout } from '../harness/targets.ts';
import { type Check, check, type Subject } from './check.ts';

const [LEAN_TOKENS, HEAVY_TOKENS] = [4000, 16_000];
const MAX_SERVERS = 10;
const COMMAND =
  /(?:`|^ *)(?:\$ )?(?:npm|pnpm|yarn|bun|npx|make|just|task|cargo|go|pytest|tox|uv|poetry|mvn|dotnet|bundle|rake|mix|swift|flutter|composer|bazel|ctest|(?:\.\/)?gradlew?|\.\/[\w./-]+)(?: [\w-]|`|$)/m;
const KNOWLEDGE = [
  '.tack/memory',
  'docs/adr',
  'docs/adrs',
  'docs/decisions',
  'doc/adr',
  'adr',
  'memory-bank',
  'ARCHITECTURE.md',
  'docs/architecture.md',
  'docs/ARCHITECTURE.md',
  'DECISIONS.md',
  'MEMORY.md',
];

/** What the project's files cost in every conversation, and what they let the next conversation know. */
export function checkContext({ place, harnesses, scan }: Subject): Check[] {
  const reader = { ownsFile: () => false, skip: () => {}, home: place.host.home };
  const loads = (harnesses.length > 0 ? harnesses : [neutralLayout]).map((layout) => {
    const slots = layout.slots(place);
    const texts = standingText(slots, reader);
    const listing = texts.reduce((sum, { kind, text }) => sum + (kind === 'skill' ? text.length : 0), 0);
    return {
      title: layout.title,
      texts,
      tokens: tokensOf(texts),
      overflows: listing > (slots.skills.listingLimit ?? listing),
    };
  });
  const [heaviest = { title: '', texts: [], tokens: 0 }] = loads.toSorted((a, b) => b.tokens - a.tokens);
  const [largest] = heaviest.texts.toSorted((a, b) => b.text.length - a.text.length);
  const overflowing = loads.filter(({ overflows }) => overflows).map(({ title }) => title);
  const servers = new Set(scan.facts.flatMap((fact) => (fact.kind === 'server' ? fact.name : []))).size;
  // The block that tackroom writes says nothing about this project.
  const own = loads
    .flatMap(({ texts }) => texts.filter(({ kind, ours }) => kind === 'instructions' && !ours))
    .map(({ text }) => text.replace(/^@\S+$/gm, ''));
  const hasInstructions = own.some((text) => estimateTokens(text) >= 15);
  const hasCommands = own.some((text) => COMMAND.test(text));
  const knowledge = KNOWLEDGE.find((name) => holdsNotes(path.join(place.root, name)));
  return [
    check(
      'context',
      'standing-tokens',
      12,
      (HEAVY_TOKENS - heaviest.tokens) / (HEAVY_TOKENS - LEAN_TOKENS),
      `About ${count(heaviest.tokens, 'token')} in every conversation${harnesses.length > 1 ? ` of ${heaviest.title}, the most of any` : ''}`,
      `Bring the always-on text under ${count(LEAN_TOKENS, 'token')}, starting with ${largest?.name}. \`tack budget\` lists each item.`,
    ),
    check(
      'context',
      'skill-listing',
      4,
      overflowing.length === 0,
      overflowing.length > 0
        ? `Skill descriptions overflow the listing of ${overflowing.join(', ')}`
        : 'Skill descriptions fit every listing',
      'Remove skills that go unused, or shorten their descriptions. `tack budget` shows both.',
    ),
    check(
      'context',
      'servers',
      4,
      2 - servers / MAX_SERVERS,
      count(servers, 'MCP server'),
      `Keep to ${MAX_SERVERS} MCP servers.`,
    ),
    check(
      'memory',
      'instructions',
      6,
      hasInstructions,
      hasInstructions ? 'The project has instructions of its own' : 'No instructions about this project',
      'Write an AGENTS.md with the layout, the conventions and the traps that the code does not show.',
    ),
    check(
      'memory',
      'commands',
      5,
      hasCommands,
      hasCommands ? 'The instructions name commands to run' : 'The instructions name no command',
      'Put the exact build and test commands in AGENTS.md.',
    ),
    check(
      'memory',
      'decisions',
      4,
      knowledge !== undefined,
      knowledge ? `Decisions are kept in ${knowledge}` : 'No record of decisions',
      'Record decisions where agents find them: `docs/adr/`, or `tack memory save --scope team`.',
    ),
  ];
}

const tokensOf = (texts: Standing[]) => texts.reduce((sum, { text }) => sum + estimateTokens(text), 0);

function holdsNotes(file: string): boolean {
  if (!fs.existsSync(file)) return false;
  const stats = fs.statSync(file);
  if (!stats.isDirectory()) return stats.size > 0;
  return listFolder(file).some(
    (entry) => entry.name.endsWith('.md') || (entry.isDirectory() && holdsNotes(path.join(file, entry.name))),
  );
}
