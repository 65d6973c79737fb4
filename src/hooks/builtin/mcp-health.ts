import * as is from '../../base/shape.ts';
import { defineHook } from '../hook.ts';

interface Outage {
  failures: number;
  retryAt: number;
}

const isOutage = is.record<Outage>({ failures: is.number, retryAt: is.number });

/** The server could not be reached or would not serve, as opposed to a tool that ran and failed. */
const UNREACHABLE =
  /ECONN(?:REFUSED|RESET)|ENOTFOUND|ETIMEDOUT|EAI_AGAIN|EPIPE|socket hang up|fetch failed|not connected|disconnected|(?:connection|transport) (?:was |is )?(?:closed|refused|lost|reset|failed|error)|failed to connect|timed out|MCP error -3200[01]|(?:HTTP|status|code)\D{0,8}(?:401|429|50[234])\b|unauthori[sz]ed|too many requests|bad gateway|service unavailable/i;
const BACKOFF_MS = 30_000;
const LONGEST_MS = 600_000;

export default defineHook({
  id: 'mcp-health',
  summary: 'Holds back calls to an MCP server that keeps failing, for longer each time',
  eccIds: ['pre:mcp-health-check', 'post:mcp-health-check'],
  levels: ['standard', 'strict'],
  events: ['before-tool', 'after-tool'],
  tools: ['mcp'],
  run(event, { host, state, mayRefuse }) {
    const { server } = event.call;
    const key = `mcp-health:${server}`;
    const outage = state.get(key, isOutage);
    const advice = (ms: number) =>
      `The MCP server "${server}" is not answering. Leave it for ${Math.ceil(ms / 1000)} s: use another tool, or ask the user to reconnect it.`;
    if (event.kind === 'before-tool') {
      const left = (outage?.retryAt ?? 0) - host.now();
      if (left <= 0 || /^(?:1|true|yes|on)$/i.test(host.env.ECC_MCP_HEALTH_FAIL_OPEN ?? '')) return undefined;
      return mayRefuse(`${key}:${outage?.retryAt}`, 3) ? { decision: 'deny', reason: advice(left) } : undefined;
    }
    const { outcome, output } = event.result;
    if (outcome !== 'failure' || !UNREACHABLE.test(output.slice(0, 500))) {
      if (outage) state.set(key, undefined);
      return undefined;
    }
    // One failure may be a blip, and the harness may reconnect by itself.
    const failures = (outage?.failures ?? 0) + 1;
    const first = Number(host.env.ECC_MCP_HEALTH_BACKOFF_MS) || BACKOFF_MS;
    const wait = failures < 2 ? 0 : Math.min(first * 2 ** (failures - 2), LONGEST_MS);
    state.set(key, { failures, retryAt: host.now() + wait });
    return failures === 2 ? { context: advice(wait) } : undefined;
  },
});
