import { matchesArguments } from '../safety/guard/match.ts';
import type { Command } from '../safety/shell/index.ts';

const GPG = ['--export-secret-keys|--export-secret-key|--export-secret-subkeys !-o|--output'];

/** For each program, the arguments with which it prints one of the user's credentials, written as in `match.ts`. */
const PRINTERS = new Map(
  Object.entries({
    aws: [
      'configure export-credentials',
      'configure get *secret_access_key|*session_token',
      'ecr|ecr-public get-login-password',
    ],
    az: ['account get-access-token !--query', 'account get-access-token --query=accessToken'],
    fly: ['auth token'],
    flyctl: ['auth token'],
    gcloud: ['auth ** print-access-token|print-identity-token|print-refresh-token'],
    gh: ['auth token', 'auth status -t|--show-token'],
    git: ['credential fill'],
    gpg: GPG,
    gpg2: GPG,
    heroku: ['auth:token'],
    kubectl: ['config view --raw|--flatten !-o=jsonpath*|--output=jsonpath*'],
    op: ['read !-o|--out-file', 'item get --reveal'],
    openssl: ['rsa|ec|pkey !-out|-pubout|-pubin|-noout|-help', 'rsa|ec|pkey -text !-out|-pubin'],
    pass: ['show * !-c|--clip'],
    'secret-tool': ['lookup'],
    security: ['find-generic-password|find-internet-password -w|-g'],
  }),
);

export function printsCredential(command: Command): boolean {
  const patterns = PRINTERS.get(command.name) ?? [];
  return patterns.some((words) => matchesArguments(`${command.name} ${words} !--help`, command));
}
