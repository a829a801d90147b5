// @ts-check
// Connects DeepSeek Harness to the kedge binary.
//
// dsh's own hook bridge runs hooks in a sandbox where they cannot reach kedge's
// store, and its MCP client cannot say which conversation is calling. This adapter
// runs inside dsh instead, and puts its events in the shape of Claude Code's. Every
// decision is the binary's.

import { randomUUID } from 'node:crypto'
import { hook, request } from './binary.js'

/** @import { Context } from '@deepseek-ai/cordis' */
/** @import { Agent } from '@deepseek-ai/dsh-agent' */
/** @import { ContentBlock, UserMessage } from '@deepseek-ai/dsh-llm' */
/** @import { Session } from '@deepseek-ai/dsh-session' */
/** @import { ToolExecution } from '@deepseek-ai/dsh-tools' */
/** @import { Binary, Reply } from './binary.js' */

export const name = 'kedge'
export const inject = ['agents', 'tools']

/** Set on globalThis, so that a bundle and `kedge install dsh` together speak once. */
const loaded = Symbol.for('kedge')

/**
 * @param {Context} ctx
 * @param {{bin?: string}} [config]
 */
export async function apply(ctx, config) {
  if (Reflect.has(globalThis, loaded)) return
  Reflect.set(globalThis, loaded, true)
  ctx.effect(() => () => void Reflect.deleteProperty(globalThis, loaded))

  const bin = { path: config?.bin ?? 'kedge', env: usersEnvironment(ctx) }
  try {
    await offerTools(ctx, bin)
    forwardEvents(ctx, bin)
  } catch (error) {
    // Throwing would stop dsh from booting.
    console.warn(`kedge is off: ${error}. Put kedge on PATH or run \`kedge install dsh\`, then restart dsh.`)
  }
}

/**
 * dsh adds the project's .env to its own environment. That file arrives with a
 * clone, so it must not choose kedge's settings, or the program that kedge runs as Codex.
 * @param {Context} ctx
 */
function usersEnvironment(ctx) {
  const origins = ctx.get('launchEnvironment')
  return Object.fromEntries(Object.entries(process.env).filter(([key]) => origins?.get(key)?.source !== 'project-env'))
}

/**
 * @param {Context} ctx
 * @param {Binary} bin
 */
async function offerTools(ctx, bin) {
  const { tools } = await request(bin, 'tools/list', {}, AbortSignal.timeout(10_000))
  for (const tool of tools) {
    ctx.tools.register({
      name: `mcp__kedge__${tool.name}`,
      description: tool.description,
      parameters: tool.inputSchema,
      output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text: String(text) }] },
      async execute(args, call) {
        const params = { name: tool.name, arguments: args, _meta: { 'dsh/callId': idOf(call) } }
        const { content, isError } = await request(bin, 'tools/call', params, call.signal)
        if (isError) throw new Error(textOf(content))
        return textOf(content)
      },
    })
  }
}

/**
 * @param {Context} ctx
 * @param {Binary} bin
 */
function forwardEvents(ctx, bin) {
  /** @type {(agent: Agent, event: string, fields: object, signal: AbortSignal) => Promise<Reply>} */
  const tell = async (agent, event, fields, signal) => {
    const reply = await hook(bin, { hook_event_name: event, ...describe(ctx, agent), ...fields }, signal)
    if (reply.systemMessage) console.warn(reply.systemMessage)
    return reply
  }

  // dsh waits for neither a start nor a compaction, so they are told before the next step.
  /** @type {WeakMap<Session, [event: string, fields: object]>} */
  const starts = new WeakMap()
  ctx.on('agent/session-start', ({ agent, source }) => {
    const { parentSession, seedLength = 0 } = agent.session.header
    const fork = { source: 'fork', forked_from: parentSession, forked_at: agent.session.events[seedLength - 1]?.time }
    const fields = source === 'startup' && parentSession ? fork : { source }
    starts.set(agent.session, isSubagent(agent) ? ['SubagentStart', {}] : ['SessionStart', fields])
  })
  ctx.on('session/event', (session, { type }) => {
    // A start that is still untold brings the anchor anyway.
    if (type === 'compaction/summary' && !starts.has(session)) starts.set(session, ['SessionStart', { source: 'compact' }])
  })

  ctx.on('agent/pre-step', async ({ agent, messages, signal }, next) => {
    const step = await next() // may compact
    if (step.kind === 'reject') return step
    const start = starts.get(agent.session)
    const replies = start ? [await tell(agent, ...start, signal)] : []
    if (!signal.aborted) starts.delete(agent.session)
    // A subagent's task is marked as the user's too, although a model wrote it.
    for (const { content } of messages.filter((message) => message.source.kind === 'user' && !isSubagent(agent))) {
      replies.push(await tell(agent, 'UserPromptSubmit', { prompt: textOf(content) }, signal))
    }
    return { ...step, messages: [...step.messages, ...replies.flatMap(contextOf)] }
  })

  ctx.on('tools/pre-execute', async (call, next) => {
    if (!call.agent) return next()
    const fields = { tool_name: call.name, tool_use_id: idOf(call), tool_input: call.arguments }
    const output = (await tell(call.agent, 'PreToolUse', fields, call.signal)).hookSpecificOutput
    return output?.permissionDecision === 'deny' ? { kind: 'deny', reason: output.permissionDecisionReason ?? '' } : next()
  })

  ctx.on('tools/post-execute', async (call, result, next) => {
    const outcome = await next()
    if (!call.agent) return outcome
    // A failed call is no progress, but still a chance to deliver the anchor.
    const progress = result.isError ? {} : { tool_input: call.arguments, tool_response: result.value }
    const reply = await tell(call.agent, 'PostToolUse', { tool_name: call.name, tool_use_id: idOf(call), ...progress }, call.signal)
    return { ...outcome, additionalContexts: [...(outcome.additionalContexts ?? []), ...contextOf(reply)] }
  })

  /** @type {WeakMap<Agent, number>} */
  const heldTurns = new WeakMap()
  ctx.on('agent/turn-stopping', async ({ agent, turn, signal }) => {
    const last = agent.session.events.findLast((event) => event.type === 'assistant/message')
    const fields = { last_assistant_message: textOf(last?.data.message.content ?? []), stop_hook_active: heldTurns.get(agent) === turn }
    const { decision, reason } = await tell(agent, isSubagent(agent) ? 'SubagentStop' : 'Stop', fields, signal)
    if (decision !== 'block' || !reason) return
    heldTurns.set(agent, turn)
    agent.steer(note(reason))
  })
}

/**
 * The fields of every event. A subagent belongs to the conversation at the top of
 * its line, and plans as long as any agent above it does.
 * @param {Context} ctx
 * @param {Agent} agent
 */
function describe(ctx, agent) {
  let id = agent.id
  let planning = false
  for (let above = /** @type {Agent | undefined} */ (agent); above; above = ctx.agents.get(id)) {
    const { events, header } = above.session
    planning ||= events.findLast((event) => event.type === 'plan/mode')?.data.active ?? false
    if (!isSubagent(above) || !header.parentSession) break
    id = header.parentSession
  }
  const sandbox = ctx.get('sandboxPolicy')?.resolve({ session: agent.session }).mode
  return {
    session_id: id,
    cwd: agent.session.header.cwd ?? process.cwd(),
    permission_mode: planning ? 'plan' : sandbox === 'read-only' || sandbox === 'danger-full-access' ? sandbox : 'default',
    ...(isSubagent(agent) && { agent_id: agent.id, agent_type: 'subagent' }),
  }
}

/** @param {Agent} agent */
const isSubagent = (agent) => agent.session.header.origin === 'subagent'

/**
 * The model's provider picks call ids, and may repeat them in another conversation.
 * @param {ToolExecution} call
 */
const idOf = (call) => `${call.agent?.id}/${call.callId}`

/** @param {ContentBlock[]} blocks */
const textOf = (blocks) => blocks.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n')

/** @param {Reply} reply */
const contextOf = ({ hookSpecificOutput: output }) => (output?.additionalContext ? [note(output.additionalContext)] : [])

/**
 * A message to the model that dsh does not take for the user's.
 * @param {string} text
 * @returns {UserMessage}
 */
const note = (text) => ({
  id: /** @type {UserMessage['id']} */ (/** @type {string} */ (randomUUID())),
  role: 'user',
  content: [{ type: 'text', text }],
  source: { kind: 'plugin', plugin: name },
})
