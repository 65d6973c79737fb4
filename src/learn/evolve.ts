import path from 'node:path';
import { formatFrontmatter } from '../base/frontmatter.ts';
import { queryTerms } from '../base/text-search-terms.ts';
import { FOLDERS, TEAM_FOLDER } from '../catalog/item.ts';
import { masked } from '../memory/screen.ts';
import { confidenceOf, type Instinct, slug } from './instinct.ts';

const NEEDED = { instincts: 3, skill: 2, agent: 3, agentMean: 0.75 };
/** Laid out like the team's folder, but never loaded. */
export const DRAFTS = `${TEAM_FOLDER}/drafts`;
const VAGUE =
  /^(?:always|new|run\w*|writ\w*|creat\w*|add\w*|us(?:e|ing)|work\w*|chang\w*|edit\w*|code|files?)$|[的时在当候要]/;
const OCCASIONS: Record<string, string> = {
  commands: 'before running the build, test or other tools',
  files: 'before changing files that have partners',
};

export interface Draft {
  kind: 'skill' | 'command' | 'agent';
  name: string;
  instincts: string[];
  confidence: number;
  /** Relative to the project's root. */
  file: string;
  content: string;
}

/** Drafts from mature instincts: a command from a workflow, a skill from two that are alike, an agent from three strong ones. */
export function evolve(mature: Instinct[], now: number): Draft[] {
  if (mature.length < NEEDED.instincts) return [];
  const taken = new Set<string>();
  const draft = (kind: Draft['kind'], title: string, members: Instinct[], keys: object, body: string): Draft => {
    const stem = slug(/^[a-z0-9]/i.test(title) ? title : `learnt ${title}`, 48);
    let name = stem;
    for (let n = 2; taken.has(name); n++) name = `${stem}-${n}`;
    taken.add(name);
    const file = path.posix.join(DRAFTS, FOLDERS[kind], kind === 'skill' ? `${name}/SKILL.md` : `${name}.md`);
    const content = masked(formatFrontmatter({ name, ...keys }, body));
    return { kind, name, instincts: members.map(({ id }) => id), confidence: meanOf(members, now), file, content };
  };
  const commands = mature
    .filter(({ domain }) => domain === 'workflow')
    .map((instinct) => {
      const { cue, trigger, action, id } = instinct;
      const steps = cue?.kind === 'sequence' ? cue.steps : undefined;
      const listed = steps?.map((step, i) => `${i + 1}. \`${step}\``).join('\n');
      const body = listed ? `Run these in order. Stop at the first that fails, and report why.\n\n${listed}` : action;
      const description = steps ? `Run ${steps.join(', then ')}.` : `The usual steps ${trigger}.`;
      return draft(
        'command',
        steps?.join(' ') ?? id,
        [instinct],
        { description: description.slice(0, 200) },
        `${body}\n\n$ARGUMENTS`,
      );
    });
  const others = clusters(mature.filter(({ domain }) => domain !== 'workflow')).flatMap(({ topic, members }) => {
    const rules = members
      .map(
        ({ trigger, action }) =>
          `- ${trigger === 'always' || !trigger ? '' : `${trigger}: `}${action.replaceAll('\n', '\n  ')}`,
      )
      .join('\n');
    const description = `This project's practice for ${topic}. Use ${OCCASIONS[topic] ?? `when the work involves ${topic}`}.`;
    const triggers = [...new Set(members.map(({ trigger, action }) => (trigger === 'always' ? action : trigger)))].join(
      '; ',
    );
    const skill = draft(
      'skill',
      `${topic} practice`,
      members,
      { description, metadata: { triggers } },
      `## Practice\n\n${rules}`,
    );
    if (members.length < NEEDED.agent || meanOf(members, now) < NEEDED.agentMean || topic === 'commands')
      return [skill];
    const keys = {
      description: `Checks a change against this project's practice for ${topic}.`,
      tools: ['read', 'search'],
      tier: 'balanced',
    };
    const body = `Check the change that you are given against each point. Report every departure with its file and line, and edit nothing.\n\n${rules}`;
    return [skill, draft('agent', `${topic} checker`, members, keys, body)];
  });
  return [...others, ...commands];
}

const meanOf = (members: Instinct[], now: number) =>
  Math.round((members.reduce((sum, member) => sum + confidenceOf(member, now), 0) / members.length) * 100) / 100;

/** The detectors' instincts group by domain. Written ones group by the trigger word that most of them share. */
function clusters(instincts: Instinct[]) {
  const topicsOf = ({ cue, domain, trigger }: Instinct) =>
    cue
      ? [domain]
      : [
          ...queryTerms(trigger)
            .filter((term) => !VAGUE.test(term))
            .map((term) => term.replace(/(?<=\w{3}[^s])s$/, '')),
          ...(domain === 'general' ? [] : [domain]),
        ];
  const byTopic = new Map<string, Set<Instinct>>();
  for (const instinct of instincts) {
    for (const topic of topicsOf(instinct)) byTopic.set(topic, (byTopic.get(topic) ?? new Set()).add(instinct));
  }
  const placed = new Set<Instinct>();
  return [...byTopic]
    .sort(([, a], [, b]) => b.size - a.size)
    .flatMap(([topic, all]) => {
      const members = [...all].filter((instinct) => !placed.has(instinct));
      if (members.length < NEEDED.skill) return [];
      for (const member of members) placed.add(member);
      return { topic, members };
    });
}
