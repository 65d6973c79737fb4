import type { HookContext } from '../../hooks/hook.ts';
import { commandsOf } from '../../hooks/shell-commands.ts';
import { type Command, readOptions } from '../../safety/shell/index.ts';
import { CONTAINER } from '../../safety/shell/wrappers.ts';
import { REDACTED } from './conversation.ts';

const LAST_EVENTS = 400;
/** These start empty. Another image may have data built in. */
const STOCK_IMAGE = /^(?:docker\.io\/)?(?:library\/)?(?:postgres|mysql|mariadb|redis)(?::[\w.-]+)?$/;
const CLIENT = /^(?:psql|dropdb|mysql|mariadb|redis-cli)$/;
/** Any sign that Docker, or the client in the container, talks to another machine. */
const ELSEWHERE = /\s-\w*h|host|:\/\/|service|context|docker_|env-file|\\c|[$`]/i;
const CONTAINER_ID = /^[0-9a-f]{64}\r?$/m;

/** Whether a database client works on a container that the agent started in this turn, empty and without a volume. */
export function inOwnContainer(client: Command, line: string, { history, host }: HookContext): boolean {
  const isDirect = client.wrappers.every((name) => /^(?:sudo|docker|sh|bash)\b/.test(name));
  if (!client.remote || client.script || !isDirect || !CLIENT.test(client.name) || ELSEWHERE.test(line)) return false;
  const events = history({ kinds: ['prompt', 'after-tool'], limit: LAST_EVENTS });
  const turn = events.slice(events.findLastIndex(({ kind }) => kind === 'prompt') + 1);
  const dockerCommands = (command: string, cwd: string) =>
    commandsOf({ command, cwd }, host).filter(({ name, args }) => name === 'docker' && args[0] !== 'exec');
  if (dockerCommands(line, host.cwd).length > 0) return false;
  let isOwn = false;
  for (const { tool, text = '', cwd, output = '' } of turn) {
    if (tool !== 'shell' || !text.includes(client.remote)) continue;
    const makers = dockerCommands(text.replace(REDACTED, 'x'), cwd).filter(({ args }) =>
      args.some((arg) => /^(?:run|create|rename)$/.test(arg)),
    );
    const [maker] = makers;
    if (!maker) continue;
    const options = readOptions(maker.words, CONTAINER, 2);
    // Only the printed id shows that the name was free, and is not that of the user's container.
    isOwn =
      makers.length === 1 &&
      !maker.remote &&
      CONTAINER_ID.test(output) &&
      !/already in use/.test(output) &&
      options.value('--name')?.text === client.remote &&
      STOCK_IMAGE.test(options.operands[1]?.text ?? '') &&
      !options.has('-v --volume --mount --volumes-from --network --net') &&
      !ELSEWHERE.test([...Object.keys(maker.env), ...maker.args].join(' '));
  }
  return isOwn;
}
