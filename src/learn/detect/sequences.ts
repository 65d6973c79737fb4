import { isAssignment, isEveryday } from '../command-line.ts';
import { bounded, type InstinctOf, idFor, MATURE, newInstinct } from '../instinct.ts';
import { widensPermission } from '../screen.ts';
import { chanceOf } from './chance.ts';
import { isFirstIn, keepLatest, type MakeDetector, type Moment } from './detector.ts';

const NEEDED = { times: 3, conversations: 3, share: 0.7, chance: 0.002 };
const MOST = { threads: 40, steps: 400, followers: 12, length: 5 };
/** Every agent knows that a commit comes after adding and before pushing. */
const ROUTINE = /^(?:git|gh) /;
const RUNNER = /^(?:run|exec|compose|-m|x|dlx|workspace|pr|tool|mod|artisan|manage\.py)$/;
/** Behind a version manager or container, these still have a subcommand to come. */
const WRAPPED =
  /^(?:python3?|node|php|ruby|dart|flutter|cargo|go|p?npm|yarn|bundle|rails|rake|mix|make|composer|dotnet)$/;

interface Step {
  at: number;
  /** How often it worked, and how often it was tried. */
  worked: number;
  tried: number;
  /** The words that all its spellings begin with. */
  words: string[];
  next: Record<string, { at: number; times: number; seen: string[] }>;
}

interface Memory {
  threads: Record<string, { at: number; last: string }>;
  steps: Record<string, Step>;
  /** Places where a command could have come: after each command that worked, and at the start of each run of them. */
  slots: number;
}

/** A command that is nearly always followed by the same other, far more often than the other's frequency explains. */
export const sequences: MakeDetector<Memory> = (given, { own }) => {
  const memory = Object.assign(given, { threads: {}, steps: {}, slots: 0, ...given });
  const { threads, steps } = memory;
  let hasNews = false;
  const interrupt = ({ thread }: Moment) => void delete threads[thread];

  function followerOf(name: string): string | undefined {
    const step = steps[name];
    if (!step) return undefined;
    return Object.entries(step.next).find(([other, { times, seen }]) => {
      if (times < NEEDED.times || seen.length < NEEDED.conversations || times / step.worked < NEEDED.share)
        return false;
      if (ROUTINE.test(name.slice(1)) && ROUTINE.test(other.slice(1))) return false;
      // Repeats count as one, so two commands in no order at all seem to follow each other.
      if ((steps[other]?.next[name]?.times ?? 0) >= NEEDED.share * times) return false;
      return chanceOf(times, step.worked, steps[other]?.tried ?? memory.slots, memory.slots) < NEEDED.chance;
    })?.[0];
  }

  function record(chain: string[]): string | undefined {
    const [first = '', second = ''] = chain;
    const spelled = chain.map((name) => steps[name]?.words.join(' ') ?? '');
    const { worked = 0, next = {} } = steps[first] ?? {};
    const { times = 0, at = 0 } = next[second] ?? {};
    if (widensPermission(spelled.join(' '))) return undefined;
    const id = idFor(`after ${first}`, first);
    const [head, ...rest] = spelled.map((step) => `\`${step}\``);
    const words = { trigger: `after running ${head}`, action: `Run ${rest.join(', then ')}.` };
    const facts = { id, domain: 'workflow', source: 'command-sequence', confidence: MATURE, lastSeen: at };
    const instinct = own.instincts.get(id) ?? own.add(newInstinct({ ...facts, ...words }));
    const isSame = String((instinct as InstinctOf<'sequence'>).cue?.steps) === String(spelled);
    if (instinct.status !== 'active') return id;
    Object.assign(instinct, isSame ? {} : words, {
      cue: { kind: 'sequence', steps: spelled },
      confirmations: times,
      contradictions: worked - times,
      confidence: bounded(Math.min(times / worked, 0.5 + 0.05 * times)),
      lastSeen: at,
      evidence: [`${rest[0]} came next ${times} of the ${worked} times that ${head} worked`],
    });
    return id;
  }

  return {
    prompt: (_, moment) => interrupt(moment),
    edited: (_, moment) => interrupt(moment),
    stopped: interrupt,
    ran({ line, result }, moment) {
      const work = line.steps.filter((step) => !isEveryday(step));
      for (const [i, words] of work.entries()) {
        const name = nameOf(words);
        const last = threads[moment.thread]?.last;
        if (name === last) continue;
        const step = steps[name] ?? { at: 0, worked: 0, tried: 0, words, next: {} };
        const parting = step.words.findIndex((word, at) => word !== words[at]);
        if (parting >= 0)
          step.words = parting >= name.split(' ').length ? words.slice(0, parting) : name.slice(1).split(' ');
        steps[name] = Object.assign(step, { at: moment.at, tried: step.tried + 1 });
        const followers = last && steps[last]?.next;
        if (followers) {
          const { times = 0, seen = [] } = followers[name] ?? {};
          isFirstIn(seen, moment.conversation);
          followers[name] = { at: moment.at, times: times + 1, seen };
          keepLatest(followers, MOST.followers);
        } else memory.slots++;
        hasNews = true;
        if (result !== 'worked' && result !== 'unknown' && i === work.length - 1) return interrupt(moment);
        step.worked++;
        memory.slots++;
        threads[moment.thread] = { at: moment.at, last: name };
      }
    },
    conclude() {
      if (!hasNews) return;
      keepLatest(threads, MOST.threads);
      keepLatest(steps, MOST.steps);
      const links = new Map(Object.keys(steps).map((name) => [name, followerOf(name)]));
      const isInner = (name: string) =>
        [...links].some(
          ([before, after]) =>
            after === name &&
            links.get(name) !== before &&
            (steps[before]?.next[name]?.times ?? 0) >= NEEDED.share * (steps[name]?.tried ?? 0),
        );
      const current = new Set<string | undefined>();
      for (const [name, follower] of links) {
        if (!follower || isInner(name)) continue;
        const chain = [name];
        for (
          let next: string | undefined = follower;
          next && !chain.includes(next) && chain.length < MOST.length;
          next = links.get(next)
        )
          chain.push(next);
        current.add(record(chain));
      }
      // The counts are kept, so a habit that has lapsed or become part of a longer one needs no file.
      for (const { id, status, source, confirmations, cue } of own.withCue('sequence')) {
        const isCounted = (steps[nameOf(cue.steps[0]?.split(' ') ?? [])]?.worked ?? 0) >= confirmations;
        if (status === 'active' && source === 'command-sequence' && isCounted && !current.has(id))
          own.instincts.delete(id);
      }
    },
  };
};

/** The program and its subcommand or script. The leading mark keeps `constructor` from being a key of every table. */
function nameOf(words: string[]): string {
  const [program = '', ...rest] = words.filter((word) => !isAssignment(word));
  const name = [program];
  for (const word of rest) {
    const isScript = /^(?:python3?|node|bash|sh|ruby|php|tsx)$/.test(name.at(-1) ?? '');
    const isMode = name.length === 1 && /^(?:-m|--[a-z-]+)$/.test(word);
    if (!isScript && !isMode && !/^[a-z][\w:-]*$/i.test(word)) break;
    name.push(word);
    const isTool =
      name.length === 2
        ? /^(?:npx|bunx|pnpm|yarn)$/.test(program)
        : RUNNER.test(name.at(-2) ?? '') && name.length === 3 && program !== 'npm';
    if (!RUNNER.test(word) && !isTool && !WRAPPED.test(word)) break;
  }
  return `$${name.join(' ')}`;
}
