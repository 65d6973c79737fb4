import type { UserCommand } from './config.ts';
import type { Hook } from './hook.ts';

// The lines that a person accepts with `tack trust`. Each is honoured alone, so a new one does not undo the others.

export const LOWER_LEVEL_REQUEST = 'lower the hook level to minimal';

export const UNSANDBOXED_REQUEST = 'run its formatters, type checkers and linters without a sandbox';

export const disableRequest = (hook: Hook) => `switch off the ${hook.id} guard`;

export const commandRequest = ({ run, on }: UserCommand) => `run \`${run}\` on ${[on].flat().join(', ')}`;
