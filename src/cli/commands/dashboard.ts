import { Argument } from '@commander-js/extra-typings';
import type { Overview } from '../../overview/overview.ts';
import { type Query, READ_ONLY, TABS, type View } from '../../overview/view.ts';
import { tackCommand, terminalOf } from '../command.ts';
import { bold, dim, table } from '../style.ts';
import type { Terminal } from '../terminal.ts';
import { port } from '../values.ts';

export default tackCommand('dashboard', {
  group: 'Control plane',
  summary: 'Watch runs, approvals, hooks, cost and memory, in the terminal or a browser',
  example: 'tack dashboard --web',
})
  .addArgument(new Argument('[tab]', 'where to start').choices(TABS).default('runs' as const))
  .option('--all', 'every project')
  .option('--web', 'serve it to a browser on this machine')
  .option('--port <number>', 'the port for --web; any free one by default', port)
  .option('--no-open', 'with --web, only print the link')
  .action(async (tab, { all, web, port, open }, command) => {
    const terminal = terminalOf(command);
    const { Overview } = await import('../../overview/overview.ts');
    const { firstQuery } = await import('../../overview/navigate.ts');
    const overview = new Overview(terminal.host, { mayAct: terminal.humanPresent });
    const query = firstQuery(tab, all ?? false);
    if (web || port !== undefined) return serve(terminal, overview, query, { port, open });
    const { NO_COLOR, TERM } = terminal.host.env;
    if (!terminal.interactive || TERM === 'dumb') {
      const view = await overview.look(query);
      return terminal.result(view, () => snapshot(view));
    }
    const { runDashboard } = await import('../../tui/dashboard.ts');
    await runDashboard(overview, query, { input: process.stdin, output: process.stdout, colour: !NO_COLOR });
  });

async function serve(terminal: Terminal, overview: Overview, query: Query, options: { port?: number; open: boolean }) {
  const { startWebServer } = await import('../../web/server/server.ts');
  const { dashboardRoutes } = await import('../../web/dashboard/routes.ts');
  const { openBrowser } = await import('../../web/server/open-browser.ts');
  const server = await startWebServer(dashboardRoutes(overview, query), { port: options.port });
  const { mayAct } = overview;
  if (options.open && !terminal.json) openBrowser(terminal.host, server.ticket());
  terminal.result({ url: server.url, mayAct }, () =>
    [
      `The dashboard is at ${bold(server.url)}`,
      mayAct ? 'Whoever has this link can approve for you, so keep it from agents.' : READ_ONLY,
      dim('Ctrl-C stops it. Runs go on.'),
    ].join('\n'),
  );
  await new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  await server.close();
}

function snapshot({ scope, counts, rows, empty }: View): string {
  const list = table(rows.map(({ status, title, notes }) => [status?.text ?? '', title.slice(0, 60), ...notes]));
  const nothing = [`${empty.title}. ${empty.text}`, empty.command && `  ${empty.command}`].filter(Boolean).join('\n');
  return `${[bold(scope), ...counts.map(({ text }) => text)].join(', ')}\n${list || nothing}`;
}
