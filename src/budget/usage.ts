import type { Host } from '../base/host.ts';
import type { Project } from '../base/project.ts';
import { DAY_MS } from '../base/time.ts';
import { queryLog } from '../hooks/log/log.ts';

export const USAGE_DAYS = 30;

export interface Usage {
  conversations: number;
  /** As `kind:name`. */
  used: Set<string>;
}

const SKILL_MENTIONS = /([\w-]+)[\\/]+SKILL\.md|\btack show (?:skill:)?([\w-]+)/g;
const INVOKED = /(?:^\/|\$)([a-z][\w-]*)/g;

/** What one harness's agents used in this project lately, by the event log. */
export function readUsage(host: Host, project: Project, harness: string): Usage {
  const recent = 'FROM events WHERE project = ? AND harness = ? AND at >= ?';
  const values = [project.mainRoot, harness, host.now() - USAGE_DAYS * DAY_MS];
  const logged = queryLog(host, ({ db }) => ({
    ...(db.prepare(`SELECT count(DISTINCT conversation) AS conversations ${recent}`).get(...values) as {
      conversations: number;
    }),
    rows: db
      .prepare(`SELECT DISTINCT tool, detail ->> 'text' AS text, detail ->> 'paths' AS paths ${recent} AND (kind = 'prompt'
        OR tool IN ('skill', 'agent', 'mcp') OR tool IN ('read', 'shell') AND (detail LIKE '%SKILL.md%' OR detail LIKE '%tack show%'))`)
      .all(...values) as { tool: string | null; text: string | null; paths: string | null }[],
  }));
  const used = (logged?.rows ?? []).flatMap(({ tool, text, paths }) => {
    if (tool === 'skill' || tool === 'agent' || tool === 'mcp') return `${tool}:${text?.split('/')[0]}`;
    const mentions = `${text} ${paths}`.matchAll(tool === null ? INVOKED : SKILL_MENTIONS);
    return [...mentions].map(([, first, second]) => `skill:${first ?? second}`);
  });
  return { conversations: logged?.conversations ?? 0, used: new Set(used) };
}
