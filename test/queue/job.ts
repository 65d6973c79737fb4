export const job = (more = {}) => ({
  ...{ text: 'true', shell: true, workspace: '/', allow: [], commands: [], env: [], inputs: [], deliver: [] },
  ...{ timeoutMs: 60_000, retries: 0, backoffMs: 1000, priority: 0, label: 'default', ...more },
});
