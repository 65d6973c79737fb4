import { unescape as unescapeQuery } from 'node:querystring';
import { sha256 } from '../base/hash.ts';
import type { Host } from '../base/host.ts';
import { VERSION } from '../base/version.ts';
import { drivers } from '../harness/driver.ts';
import type { Run, RunEvent } from './model.ts';
import { post } from './notify.ts';
import { allEvents, findRun } from './store.ts';

const [INTERNAL, ERROR] = [1, 2];
const OTHER_ERROR = '_OTHER';

const nanos = (ms: number) => `${Math.round(ms)}000000`;
const spanId = (name: string) => sha256(`span ${name}`).slice(0, 16);

function attributes(values: Record<string, string | number | undefined>) {
  return Object.entries(values).flatMap(([key, value]): object[] => {
    if (value === undefined) return [];
    if (typeof value === 'string') return [{ key, value: { stringValue: value } }];
    return [{ key, value: key.endsWith('_tokens') ? { intValue: String(value) } : { doubleValue: value } }];
  });
}

/** One span for the run and one for each tool call. Prompts, commands and output stay on this machine. */
function spansOf(host: Host, run: Run): object[] {
  let root = run;
  while (root.parent) root = findRun(host, root.parent) ?? { ...root, id: root.parent, parent: undefined };
  const span = (id: string, parent: string | undefined, from: number, to: number, failed: boolean) => ({
    traceId: sha256(`trace ${root.id}`).slice(0, 32),
    ...{ spanId: spanId(id), parentSpanId: parent && spanId(parent), kind: INTERNAL },
    ...{ startTimeUnixNano: nanos(from), endTimeUnixNano: nanos(to), status: failed ? { code: ERROR } : {} },
  });
  const open = new Map<string, RunEvent & { kind: 'tool' }>();
  const calls: object[] = [];
  for (const event of allEvents(host, run.id)) {
    if (event.kind === 'tool') open.set(event.callId, event);
    const call = event.kind === 'result' && open.get(event.callId);
    if (!call || event.kind !== 'result') continue;
    calls.push({
      ...span(`${run.id} ${call.id}`, run.id, call.at, event.at, event.failed),
      name: `execute_tool ${call.name}`,
      attributes: attributes({
        'gen_ai.operation.name': 'execute_tool',
        'gen_ai.tool.name': call.name,
        'gen_ai.tool.call.id': call.callId,
        'error.type': event.failed ? OTHER_ERROR : undefined,
      }),
    });
  }
  const { input, cached, output, costUsd } = run.spend;
  const whole = {
    ...span(run.id, run.parent, run.startedAt ?? run.createdAt, run.endedAt ?? host.now(), run.state === 'failed'),
    name: `invoke_agent ${run.harness}`,
    attributes: attributes({
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.provider.name': drivers.find(({ name }) => name === run.harness)?.provider ?? run.harness,
      'error.type': run.state === 'failed' ? OTHER_ERROR : undefined,
      'gen_ai.agent.name': run.harness,
      'gen_ai.request.model': run.model,
      'gen_ai.conversation.id': run.conversation,
      'gen_ai.usage.input_tokens': input === undefined ? undefined : input + (cached ?? 0),
      'gen_ai.usage.cache_read.input_tokens': cached,
      'gen_ai.usage.output_tokens': output,
      'tack.run.id': run.id,
      'tack.run.state': run.state,
      'tack.project': run.project,
      'tack.cost_usd': costUsd,
      'tack.risk': run.risk?.score,
    }),
  };
  return [whole, ...calls];
}

/** Runs as an OTLP trace request in JSON. Ids follow from the runs, so a second export names the same spans. */
export function traceOf(host: Host, runs: Run[]) {
  const resource = { attributes: attributes({ 'service.name': 'tackroom', 'service.version': VERSION }) };
  const spans = runs.flatMap((run) => spansOf(host, run));
  return { resourceSpans: [{ resource, scopeSpans: [{ scope: { name: 'tackroom', version: VERSION }, spans }] }] };
}

export function sendTraces(host: Host, runs: Run[], collector: string): Promise<void> {
  const pairs = [...(host.env.OTEL_EXPORTER_OTLP_HEADERS ?? '').matchAll(/([^\s,=]+)\s*=\s*([^,]*)/g)];
  const headers = Object.fromEntries(pairs.map(([, name, value = '']) => [name, unescapeQuery(value.trim())]));
  const url = collector.replace(/(?:\/v1\/traces)?\/*$/, '/v1/traces');
  return post('OpenTelemetry collector', url, traceOf(host, runs), headers);
}
