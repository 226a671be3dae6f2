# yaml-language-server: $schema=../schemas/target.schema.json
name: copilot
aliases: [github-copilot, copilot-cli]
title: GitHub Copilot
format: skill-md
sources:
  - https://github.com/github/docs, "Adding agent skills for GitHub Copilot CLI"
  - https://github.com/microsoft/vscode-docs, docs/agent-customization/agent-skills.md
  - Copilot CLI 1.0.102, run against a mock model
evidence: { folders: run, manualOnly: run, limits: run, syntax: run }
folders:
  project: [.github/skills, .agents/skills, .claude/skills]
  user: [.copilot/skills, .agents/skills, .claude/skills]
  userInSome: [.claude/skills] # VS Code
  own: [.github/skills, .copilot/skills]
  moved: { COPILOT_HOME: [.copilot] }
isUsual: true
markers: [.github/skills, .github/prompts, .github/agents, .github/copilot-instructions.md]
userMarkers: [.copilot]
names: { alphabet: ascii-kebab, maxLength: 64 } # VS Code drops any other name
limits: { description: 1024, utf16: true }
manualOnly: field
tools:
  names: { Bash: shell } # it understands a pattern such as Bash(node:*) as it stands
syntax: { allArguments: true, firstArgument: 0, namedArguments: true, escape: true } # the interactive CLI
instructions:
  inAll: {} # VS Code fills nothing, nor does the CLI when the model starts the skill
  erasesUnfilled: true
  tools: [ask_user]
commands:
  folders: [.github/prompts] # VS Code
  ending: .prompt.md
  syntax: { inputs: true }
  alsoReads: [.claude/commands] # the CLI
nestedSkills: loaded
drops: [space-above-header, unfit-name, long-description, unquoted-colon, invalid-yaml, wrong-type]
header:
  keys: [name, description, argument-hint, disable-model-invocation, user-invocable, allowed-tools, context]
subagents:
  folders: { project: [.github/agents, .claude/agents], user: [.copilot/agents] }
  ownWins: true
  ending: .agent.md
  namedByFile: true
  reserved: [general-purpose, explore, task, code-review, research, security-review]
  general: general-purpose
  callKey: agent_type
  qualifiedInPlugin: true
  manualOnly: [{ disable-model-invocation: true }, { infer: false }]
  keys: [model, argument-hint, user-invocable, target, handoffs, metadata]
  equips: [mcp-servers, handoffs]
  guards: [hooks.PreToolUse]
  limit:
    listKey: tools # it ignores disallowedTools
    tools:
      read: [Read]
      search: [Grep, Glob]
      grep: [Grep]
      glob: [Glob]
      edit: [Write, Edit]
      execute: [Bash]
      web: [WebFetch, WebSearch]
      web_fetch: [WebFetch]
      todo: [TodoWrite]
      skill: [Skill]
      agent: [Agent]
    aliases:
      # The CLI's own names, and Claude Code's.
      view: [Read]
      create: [Write]
      bash: [Bash]
      shell: [Bash]
      task: [Agent]
      Read: [Read]
      NotebookRead: [Read]
      Grep: [Grep]
      Glob: [Glob]
      Write: [Write, Edit]
      Edit: [Write, Edit]
      MultiEdit: [Write, Edit]
      NotebookEdit: [Write, Edit]
      Bash: [Bash]
      WebFetch: [WebFetch]
      WebSearch: [WebSearch]
      TodoWrite: [TodoWrite]
      Skill: [Skill]
      Task: [Agent]
      Agent: [Agent]
      # VS Code's.
      codebase: [Read, Grep, Glob]
      search/codebase: [Read, Grep, Glob]
      read/readFile: [Read]
      editFiles: [Write, Edit]
      edit/editFiles: [Write, Edit]
      runCommands: [Bash]
      runInTerminal: [Bash]
      execute/runInTerminal: [Bash]
      fetch: [WebFetch]
      web/fetch: [WebFetch]
      todos: [TodoWrite]
      vscode: []
    mcp: "{server}/{tool}"
