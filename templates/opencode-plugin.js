// Written by `memobank install opencode --hooks`, which overwrites this file.
// It passes opencode's events to memobank's agent hook. If memobank is missing or fails, nothing happens.
import { spawn } from "node:child_process"

const COMMAND = []
const TIMEOUT_MILLISECONDS = 60_000
const TOOLS_THAT_WRITE = ["edit", "write", "apply_patch", "patch", "multiedit", "bash"]

function runHook(payload) {
  return new Promise((resolve) => {
    const [program, ...options] = COMMAND
    // The timer of spawn's own `timeout` would keep Node alive if the program is missing. A signal's does not.
    const signal = AbortSignal.timeout(TIMEOUT_MILLISECONDS)
    const settings = { stdio: ["pipe", "pipe", "ignore"], signal, windowsHide: true }
    const hook = spawn(program, options, settings)
    const chunks = []
    hook.stdout.on("data", (chunk) => chunks.push(chunk))
    hook.on("close", () => resolve(Buffer.concat(chunks).toString()))
    hook.on("error", () => resolve(""))
    hook.stdin.on("error", () => {})
    hook.stdin.end(JSON.stringify(payload))
  })
    .then(JSON.parse)
    .catch(() => ({}))
}

export const Memobank = async ({ client, directory }) => {
  const sessions = new Map()

  function session(id) {
    if (!sessions.has(id)) sessions.set(id, { turn: crypto.randomUUID() })
    return sessions.get(id)
  }

  function send(name, id, more) {
    const { parent, turn } = session(id)
    const sender = parent ? { session_id: parent, agent_id: id } : { session_id: id }
    return runHook({ hook_event_name: name, cwd: directory, turn, ...sender, ...more })
  }

  function sendCall(name, { tool, sessionID, callID }, args, more) {
    return send(name, sessionID, { tool_name: tool, tool_input: args, tool_use_id: callID, ...more })
  }

  function briefing(id) {
    const state = session(id)
    return (state.briefing ??= send(state.parent ? "SubagentStart" : "SessionStart", id, { event_id: id }))
  }

  async function onIdle(id) {
    const state = session(id)
    const hasEndedByItself = state.isWorking && !state.parent
    state.isWorking = false
    if (!hasEndedByItself) return
    const { reason } = await send("Stop", id, { last_assistant_message: state.lastMessage })
    if (reason) {
      const body = { agent: state.agent, parts: [{ type: "text", text: reason }] }
      await client.session.promptAsync({ path: { id }, body })
    }
  }

  return {
    // This runs before each request to the model. One for the session's title is not a turn.
    "chat.params": async ({ sessionID, agent }) => {
      if (agent === "title") return
      Object.assign(session(sessionID), { turn: crypto.randomUUID(), isWorking: true, agent })
    },

    "chat.message": async ({ sessionID }, { parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      if (!typed.length || !COMMAND.includes("--memory")) return
      await briefing(sessionID) // first, so that the prompt does not bring the same entries
      const prompt = typed.map((part) => part.text).join("\n")
      const { context } = await send("UserPromptSubmit", sessionID, { prompt })
      const last = typed.at(-1)
      if (context) parts.push({ ...last, id: `${last.id}m`, text: context, synthetic: true })
    },

    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (!sessionID || !COMMAND.includes("--memory")) return
      const { context } = await briefing(sessionID)
      if (context) output.system.push(context)
    },

    "experimental.text.complete": async ({ sessionID }, { text }) => {
      session(sessionID).lastMessage = text
    },

    "tool.execute.before": async (call, { args }) => {
      if (!TOOLS_THAT_WRITE.includes(call.tool)) return
      const { denial } = await sendCall("PreToolUse", call, args)
      if (denial) throw new Error(denial)
    },

    "tool.execute.after": async (call, result) => {
      if (call.tool !== "read" && !TOOLS_THAT_WRITE.includes(call.tool)) return
      const failure = result.metadata?.exit ? { error: result.output } : {}
      const { context } = await sendCall("PostToolUse", call, call.args, failure)
      if (context) result.output += `\n\n${context}`
    },

    event: async ({ event: { type, properties } }) => {
      if (type === "session.created") session(properties.info.id).parent = properties.info.parentID
      if (type === "session.compacted") await send("PostCompact", properties.sessionID)
      if (type === "session.error") session(properties.sessionID).isWorking = false // as when the user interrupts
      if (type === "session.idle") await onIdle(properties.sessionID).catch(() => {})
    },
  }
}
