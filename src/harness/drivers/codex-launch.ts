import type { Driver } from '../driver.ts';

export const codexDriver: Driver = {
  name: 'codex',
  program: 'codex',
  provider: 'openai',
  reports: { tokens: true, cost: false },
  variables: /^(?:OPENAI_|CODEX_|AZURE_OPENAI_)/,
  // `codex exec` refuses whatever needs approval, where the app server asks.
  command: () => ({ args: ['app-server'] }),
  connect: async (...args) => (await import('./codex.ts')).connect(...args),
};
