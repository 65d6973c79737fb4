import type { ClientName } from './clients.ts';

export const CAPABILITIES = {
  skills: 'Skills',
  agents: 'Agents',
  commands: 'Commands',
  rules: 'Rules',
  pathRules: 'Path rules',
  mcp: 'MCP',
  guard: 'Guards',
  context: 'Start context',
  feedback: 'Tool feedback',
  stop: 'Stop gate',
  hiding: 'Hidden credentials',
};
export type Capability = keyof typeof CAPABILITIES;

/** What the client tests cannot show. They skip just these, and the support table does not call them proven. */
const UNTESTED: Partial<Record<ClientName, Capability[]>> = {
  // Commands are expanded by its Gateway.
  openclaw: ['commands'],
};

export const isTested = (client: ClientName, capability: Capability) => !UNTESTED[client]?.includes(capability);

/** After a command that succeeds, and after one that fails, which two harnesses report by an event that changes nothing. */
export function replacesOutput(dialect): boolean[] {
  const event = dialect?.events.find(({ kind }) => kind === 'after-tool');
  const onSuccess = Boolean(event && dialect.canReplace({ nativeName: event.name }));
  return [onSuccess, onSuccess && !['claude', 'kimi'].includes(dialect.name)];
}
