import { tackCommand, terminalOf } from '../command.ts';

export default tackCommand('trust', {
  group: 'Hooks',
  summary: "Let tackroom run this project's tools and load its .tack/ folder",
  example: 'tack trust',
  changes: true,
})
  .option('--revoke', 'withdraw trust')
  .action(async ({ revoke }, command) => {
    const terminal = terminalOf(command);
    const { loadConfig } = await import('../../base/config/config.ts');
    const { writeTrust } = await import('../../base/config/trust.ts');
    const { grantTrust, trustRequests } = await import('../trust/grant.ts');
    const config = loadConfig(terminal.host);
    const root = config.project.mainRoot;
    const report = (trusted: boolean, pending: string[]) =>
      terminal.result({ root, trusted, pending }, () =>
        [
          `${root} is ${trusted ? '' : 'not '}trusted.`,
          ...(pending.length > 0 ? ['These stay off until you accept them with `tack trust` in a terminal:'] : []),
          ...pending.map((request) => `  - ${request}`),
        ].join('\n'),
      );

    if (terminal.dryRun) return report(config.accepted !== undefined, trustRequests(config).pending);
    if (revoke) {
      await writeTrust(terminal.host, config.project, undefined);
      return report(false, []);
    }
    if (config.accepted === undefined) {
      const question = `Run the formatters and checkers of ${root}, and load its .tack/ folder?`;
      const agreed = terminal.underAgent ? await terminal.approve(question) : await terminal.confirm(question);
      if (!agreed) return report(false, []);
    }
    const pending = await grantTrust(terminal, config);
    report(true, pending);
    if (pending.length > 0) terminal.fail();
  });
