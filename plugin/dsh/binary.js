// @ts-check
// The two ways to talk to the kedge binary: as a hook, and as an MCP server.

import { spawn } from 'node:child_process'
import { homedir } from 'node:os'
import { createInterface } from 'node:readline'

/** @typedef {{path: string, env: NodeJS.ProcessEnv}} Binary */

/**
 * @typedef {object} Reply What `kedge hook` answers.
 * @property {{additionalContext?: string, permissionDecision?: string, permissionDecisionReason?: string}} [hookSpecificOutput]
 * @property {string} [decision]
 * @property {string} [reason]
 * @property {string} [systemMessage]
 */

/** As long as a review may take. kedge bounds its other work by itself. */
const hookTimeout = 15 * 60 * 1000

/**
 * Starts kedge. `messages` yields each line of JSON that it prints, and throws if it could not start.
 * @param {Binary} bin
 * @param {string[]} args
 * @param {{signal?: AbortSignal, timeout?: number}} [limits]
 */
function start(bin, args, limits) {
  const child = spawn(bin.path, args, {
    cwd: homedir(), // in the project, Windows would prefer a kedge.exe that came with a clone
    env: bin.env,
    stdio: ['pipe', 'pipe', 'ignore'],
    windowsHide: true,
    ...limits,
  })
  /** @type {Error | undefined} */
  let failure
  child.on('error', (error) => (failure = error))
  child.stdin.on('error', () => {}) // an early exit shows as a missing answer

  async function* read() {
    for await (const line of createInterface(child.stdout)) yield JSON.parse(line)
    if (failure) throw failure
  }
  return {
    messages: read(),
    send: (/** @type {object} */ message) => child.stdin.write(JSON.stringify(message) + '\n'),
    end: () => child.stdin.end(),
  }
}

/**
 * Hands kedge one event. It never fails: a hook must not harm its host.
 * @param {Binary} bin
 * @param {object} event
 * @param {AbortSignal} signal
 * @returns {Promise<Reply>}
 */
export async function hook(bin, event, signal) {
  try {
    const kedge = start(bin, ['hook', '--host', 'dsh'], { signal, timeout: hookTimeout })
    kedge.send(event)
    kedge.end()
    return (await kedge.messages.next()).value ?? {}
  } catch {
    return {}
  }
}

/**
 * Makes one MCP request of a server of its own. A server starts in milliseconds
 * and jobs outlive it, so there is no connection to keep or to repair.
 * @param {Binary} bin
 * @param {string} method
 * @param {object} params
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export async function request(bin, method, params, signal) {
  signal.throwIfAborted()
  const kedge = start(bin, ['mcp'])
  const send = (/** @type {object} */ message) => kedge.send({ jsonrpc: '2.0', ...message })
  // A cancelled request gets no response, so only the server's exit ends the wait.
  const cancel = () => {
    send({ method: 'notifications/cancelled', params: { requestId: 2 } })
    kedge.end()
  }
  const clientInfo = { name: 'dsh-kedge', version: '1' }
  send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo } })
  try {
    for await (const { id, result, error } of kedge.messages) {
      if (error) throw new Error(error.message)
      if (id === 2) return result
      if (id === 1) {
        signal.throwIfAborted()
        send({ method: 'notifications/initialized' })
        send({ id: 2, method, params })
        signal.addEventListener('abort', cancel)
      }
    }
    signal.throwIfAborted()
    throw new Error('kedge mcp ended without an answer; run `kedge doctor`')
  } finally {
    signal.removeEventListener('abort', cancel)
    kedge.end()
  }
}
