import * as z from 'zod/mini';
import { explainError } from '../base/errors.ts';
import { validate } from '../base/schema.ts';
import { type Author, NotAllowed } from '../memory/permission.ts';
import type { MemoryStore } from '../memory/store.ts';

export interface ToolContext {
  store: MemoryStore;
  author: Author;
  /** Unknown when the server was not told; then nothing is hidden as meant for another harness. */
  harness: string | undefined;
}

/** What a tool answers. Fields besides these are its data. */
export interface Answer {
  summary: string;
  next_actions?: string[];
  /** Files that were written or read. */
  artifacts?: string[];
  warnings?: string[];
  [field: string]: unknown;
}

export interface Tool {
  name: string;
  description: string;
  inputSchema: { type: 'object' };
  annotations: { readOnlyHint: boolean; destructiveHint: boolean; openWorldHint: boolean };
  call(input: Record<string, unknown>, context: ToolContext): Promise<Answer>;
}

/** Every word of a definition is paid for in every request, so schemas say only what a model needs to call it. */
export function defineTool<Shape extends z.core.$ZodShape>(tool: {
  name: string;
  description: string;
  input: Shape;
  writes?: boolean;
  run(input: z.infer<z.ZodMiniObject<Shape, z.core.$strict>>, context: ToolContext): Answer | Promise<Answer>;
}): Tool {
  const schema = z.strictObject(tool.input);
  const { properties, required } = z.toJSONSchema(schema);
  const inputSchema = { type: 'object' as const, properties, required };
  return {
    name: tool.name,
    description: tool.description,
    inputSchema,
    annotations: { readOnlyHint: !tool.writes, destructiveHint: false, openWorldHint: false },
    async call(input, context) {
      // Some models send null for each argument that they leave out.
      const given = Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
      const hint = `Call it again with corrected arguments; it takes ${Object.keys(tool.input).join(', ')}.`;
      return tool.run(validate(schema, given, tool.name, hint), context);
    },
  };
}

export function success({ summary, next_actions = [], artifacts = [], warnings = [], ...data }: Answer) {
  const status = warnings.length > 0 ? 'warning' : 'success';
  return reply({ status, summary: [summary, ...warnings].join(' '), ...data, next_actions, artifacts });
}

export function failure(error: unknown) {
  const { message: cause, hint: retry = 'Search to see whether it took effect, then try once more.' } =
    explainError(error);
  const stop =
    error instanceof NotAllowed
      ? 'Do not retry in that scope, by this or any other route; only the user can allow it.'
      : 'If it fails the same way again, tell the user and go on without it.';
  const structured = {
    status: 'error',
    summary: cause,
    error: { cause, retry, stop },
    next_actions: [retry],
    artifacts: [],
  };
  return { ...reply(structured), isError: true };
}

function reply(structuredContent: Record<string, unknown>) {
  return { content: [{ type: 'text' as const, text: JSON.stringify(structuredContent) }], structuredContent };
}
