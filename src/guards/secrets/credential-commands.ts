import { matchesArguments } from '../../safety/guard/match.ts';
import type { Command } from '../../safety/shell/index.ts';

const GPG = ['--export-secret-keys|--export-secret-key|--export-secret-subkeys !-o|--output'];
const SECRET_NAMES = '*password*|*secret*|*token*|*_key|database_url';
const TERRAFORM = [`output ${SECRET_NAMES}`, 'state pull'];
const WITH_DATA = '-o=yaml|-o=json|-oyaml|-ojson|--output=yaml|--output=json|-o=jsonpath*.data*|-ojsonpath*.data*';

/** For each program, the arguments with which it prints a credential, written as in `match.ts`. */
const PRINTERS = new Map(
  Object.entries({
    aws: [
      'configure export-credentials',
      'configure get *secret_access_key|*session_token',
      'ecr|ecr-public get-login-password',
      'secretsmanager get-secret-value',
      'ssm get-parameter* --with-decryption',
    ],
    az: [
      'account get-access-token !--query',
      'account get-access-token --query=accessToken',
      'keyvault secret show !--query',
      'keyvault secret show --query=value',
    ],
    doppler: ['secrets get|download !--copy'],
    fly: ['auth token'],
    flyctl: ['auth token'],
    gcloud: [
      'auth ** print-access-token|print-identity-token|print-refresh-token',
      'secrets versions access !--out-file',
    ],
    gh: ['auth token', 'auth status -t|--show-token'],
    git: ['credential fill'],
    gpg: GPG,
    gpg2: GPG,
    heroku: ['auth:token', 'config', `config:get ${SECRET_NAMES}`],
    kubectl: [
      'config view --raw|--flatten !-o=jsonpath*|--output=jsonpath*',
      `get secret|secrets|secret/* ${WITH_DATA}`,
    ],
    op: ['read !-o|--out-file', 'item get --reveal'],
    openssl: ['rsa|ec|pkey !-out|-pubout|-pubin|-noout|-help', 'rsa|ec|pkey -text !-out|-pubin'],
    pass: ['show * !-c|--clip'],
    'secret-tool': ['lookup'],
    security: ['find-generic-password|find-internet-password -w|-g'],
    stripe: ['config --list'],
    terraform: TERRAFORM,
    tofu: TERRAFORM,
    vault: ['kv get', 'print token'],
  }),
);

export function printsCredential(command: Command): boolean {
  const patterns = PRINTERS.get(command.name) ?? [];
  return patterns.some((words) => matchesArguments(`${command.name} ${words} !--help`, command));
}
