import { UsageError } from '../base/errors.ts';
import { findSecrets } from '../safety/secrets.ts';

const holdsSecret = (value: unknown) =>
  [value].flat().some((text) => typeof text === 'string' && findSecrets(text).length > 0);

/** For what a run or a job keeps as it was given: redacted, it would no longer do its work. */
export function refuseSecret(what: string, value: unknown): void {
  if (!holdsSecret(value)) return;
  throw new UsageError(`${what} holds a secret, which would be stored.`, {
    hint: 'Leave it out, or pass it in a variable. A run has your variables, and a job those named with --env NAME.',
  });
}

/** Every flag, so that one which is added later is covered too. */
export function refuseSecretFlags(flags: object): void {
  for (const [name, value] of Object.entries(flags)) refuseSecret(`--${name}`, value);
}
