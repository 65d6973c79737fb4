import fs from 'node:fs';
import path from 'node:path';
import type { Host } from '../../base/host.ts';
import type { CallOf } from '../../harness/events.ts';
import type { Command } from '../../safety/shell/index.ts';
import { commandsOf } from '../shell-commands.ts';
import { SERVER_HINT } from './server-hint.ts';

/** Command lines that never end by themselves, from the program's name on. */
const ENDLESS = [
  /^(?:next|nuxi?|astro|remix|react-router|gatsby|wrangler|netlify|vercel|expo|svelte-kit|fastapi|rsbuild|storybook|vitepress|docusaurus|quasar|tauri|turbo(?: run)?) (?:dev|develop|start|preview|serve)(?: |$)/,
  /^(?:vite|parcel)(?: (?:dev|serve|preview|watch)\b| -(?!v\b)(?!.* (?:build|optimize)(?: |$))|$)/,
  /^(?:ng (?:serve|s)|nx serve|webpack serve|vue-cli-service serve|ember serve|(?:react-scripts|craco|react-native|nest) start)(?: |$)/,
  /^(?:nodemon|http-server|live-server|serve|webpack-dev-server|ts-node-dev|json-server|watchexec|air|watch)(?: (?!init\b|-[vV]$)|$)/,
  /^(?:tsx|cargo|dotnet|vitest|sass|vue-tsc) watch(?: |$)|^vitest dev(?: |$)/,
  /^(?:tsc|vue-tsc|webpack|rollup|vitest|mocha|sass|tailwindcss|babel|swc|vite) (?:.* )?-w(?: (?!\d)|$)/,
  /^(?:tsc|tsx|tsup|vue-tsc|webpack|rollup|rspack|esbuild|vite|vitest|jest|mocha|ava|sass|tailwindcss|postcss|babel|swc|parcel|ng|nx|nest|node|bun|deno|npm|pnpm|yarn|react-scripts|graphql-codegen|prisma|ruff|pyright|mix|stack|zig|hugo|jekyll|eleventy|kubectl(?! rollout)) (?:.* )?--watch(?:All)?(?:=(?!false)\S+)?(?! false)(?: |$)/,
  /^(?:(?:python|py) (?:-m )?)?(?:(?:\S*manage\.py|django-admin|django) runserver|flask (?:--(?:app|env-file) \S+ |-[Ae] \S+ |-\S+ )*run|uvicorn|gunicorn|hypercorn|http\.server|streamlit run|jupyter (?:lab|notebook)|mkdocs serve)(?: |$)/,
  /^(?:bundle exec )?(?:rails (?:server|s)(?!.* -d(?: |$))|jekyll serve(?!.* (?:-B|--detach)(?: |$)))(?: |$)/,
  /^(?:php (?:-S|artisan serve)|symfony (?:serve|server:start)(?!.* -d(?: |$))|mix phx\.server|hugo serve?r?|zola serve|mdbook serve|trunk serve)(?: |$)/,
  /^(?:gradlew?|mvnw?) (?:.* )?\S*(?:bootRun|spring-boot:run|quarkus:dev|quarkusDev)(?: |$)/,
  /^(?:docker|podman)[ -]compose (?:-\S+ (?:[^-]\S* )?)*up(?!.* (?:-[a-z]*d|--(?:detach|wait|abort-on|exit-code-from|no-start)))(?: |$)/,
  /^(?:tail|journalctl|(?:docker|podman|kubectl)(?:[ -]compose)? logs) (?:.* )?(?:-[a-z]*[fF]|--follow)(?: |$)/,
];
/** Scripts that by convention are a server, whatever they run. */
const BY_NAME =
  /^(?:npm|pnpm|yarn|bun|deno) (?:(?:-\S+|--(?:filter|prefix|dir|cwd) \S+|-[CFw] \S+|workspace \S+) )*(?:run |task )?(?:dev|serve|watch|start:dev)(?: |$)/;
const OWN_SERVER = /^(?:node|tsx|ts-node|bun|deno) .*\bserver\b/;
const ENDS_SOON =
  /(?:^| )(?:--help|-h$|--version|--daemon|--pid\b|--dry(?:-run)?\b|--(?:check|print)-config|--smoke-test|--(?:request-)?timeout=)/;
/** A container or a pod that does one job, so that following it ends too. */
const ONE_JOB =
  /^(?:docker|podman|kubectl).* (?:up|logs) (?:.* )?(?:jobs?\/\S+|(?:\S+[-_])?(?:migrat\w+|seed\w*|tests?|init|setup))(?: -\S+)*$/;

const lineOf = ({ name, args }: Command) => [name, ...args].join(' ').slice(0, 500);

function packageFile(file: string): string | undefined {
  return path.basename(file) === 'package.json' && fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined;
}

/** The command in this call that would keep it from ever returning, as the agent wrote it. */
export function foregroundServer(call: CallOf<'shell'>, host: Host): string | undefined {
  const commands = commandsOf(call, host, { readFile: packageFile });
  const found = commands.findIndex((command) => {
    const line = lineOf(command);
    const isBounded =
      command.background || command.wrappers.some((wrapper) => wrapper.endsWith('timeout') || wrapper === 'pm2');
    if (isBounded || !SERVER_HINT.test(line) || ENDS_SOON.test(line) || ONE_JOB.test(line)) return false;
    const isStarted = command.script?.includes('"start"') && OWN_SERVER.test(line);
    return isStarted || BY_NAME.test(line) || ENDLESS.some((pattern) => pattern.test(line));
  });
  const written = commands.slice(0, found + 1).findLast((command) => !command.script);
  if (!written) return undefined;
  const line = [written.program.text, ...written.args].join(' ');
  return call.command.length <= 120 && !/[\n;&|>]/.test(call.command) ? call.command.trim() : line.slice(0, 120);
}
