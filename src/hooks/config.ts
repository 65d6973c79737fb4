import * as z from 'zod/mini';
import type { ConfigSection } from '../base/config/config.ts';
import { TOOL_KINDS } from '../harness/events.ts';
import { isNamed, LEVELS, USER_EVENTS } from './hook.ts';
import { allHooks } from './registry.ts';
import { commandRequest, disableRequest, LOWER_LEVEL_REQUEST, UNSANDBOXED_REQUEST } from './trust-requests.ts';

function compiles(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

const text = z.string().check(z.minLength(1));
const pattern = text.check(z.refine(compiles, 'not a valid regular expression'));
const oneOrMore = <T>(item: z.ZodMiniType<T>) => z.union([item, z.array(item)]);
const about = <T extends z.ZodMiniType>(type: T, description: string) => type.check(z.describe(description));
const optional = <T extends z.ZodMiniType>(type: T, description: string) => z.optional(about(type, description));

const name = about(text, 'Its id in `tack hooks` and `tack log`.');
const tool = optional(oneOrMore(text), 'Only these tools: a kind such as `shell`, a native name, or an MCP server.');

const rule = z
  .strictObject({
    name,
    action: about(z.enum(['warn', 'ask', 'deny']), 'What happens when every condition holds.'),
    message: about(text, 'What the agent is told.'),
    tool,
    command: optional(oneOrMore(text), 'A program and arguments that the parsed command must have.'),
    path: optional(oneOrMore(text), 'A glob for a file that the call touches.'),
    path_pattern: optional(pattern, "A regular expression for such a file's absolute path, where a glob will not do."),
    content: optional(pattern, 'A regular expression for the added text, the command or the arguments.'),
    ignore_case: optional(z.boolean(), 'Whether the regular expressions match either letter case.'),
  })
  .check(
    z.refine(
      (given) => Boolean(given.tool ?? given.command ?? given.path ?? given.path_pattern ?? given.content),
      `give it something to match: command, path, content or tool (${TOOL_KINDS.join(', ')})`,
    ),
  );

const command = z.strictObject({
  name,
  on: about(oneOrMore(z.enum(USER_EVENTS)), 'The events to run at.'),
  run: about(text, 'A command line. It gets the event as JSON on standard input.'),
  tool,
  timeout: optional(z.number().check(z.gt(0), z.lte(120)), 'Seconds; 10 by default.'),
});

const schema = z.strictObject({
  level: optional(z.enum(LEVELS), 'Which hooks are on; `standard` by default.'),
  enable: optional(z.array(text), 'Hooks to switch on whatever the level.'),
  disable: optional(z.array(text), 'Hooks to switch off.'),
  sandbox: optional(
    z.boolean(),
    "Whether hooks run the project's tools in a sandbox where there is one; on by default.",
  ),
  rules: optional(z.array(rule), 'Your own rules for tool calls.'),
  commands: optional(z.array(command), 'Your own commands to run at events.'),
});

export type HooksConfig = z.infer<typeof schema>;
export type UserRule = NonNullable<HooksConfig['rules']>[number];
export type UserCommand = NonNullable<HooksConfig['commands']>[number];

export const hooksSection: ConfigSection<HooksConfig> = {
  key: 'hooks',
  schema,
  trustRequests: ({ level, sandbox, disable = [], commands = [] }) => [
    ...(level === 'minimal' ? [LOWER_LEVEL_REQUEST] : []),
    ...(sandbox === false ? [UNSANDBOXED_REQUEST] : []),
    ...allHooks.filter((hook) => hook.guard && isNamed(hook, disable)).map(disableRequest),
    ...commands.map(commandRequest),
  ],
};

export const sections = [hooksSection];
