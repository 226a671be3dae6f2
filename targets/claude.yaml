# yaml-language-server: $schema=../schemas/target.schema.json
name: claude
aliases: [claude-code, claudecode]
title: Claude Code
format: skill-md
sources:
  - https://code.claude.com/docs/en/skills
  - Claude Code 2.1.358, run against a mock model
evidence: { folders: run, manualOnly: run, limits: run, syntax: run }
folders:
  project: [.claude/skills]
  user: [.claude/skills]
  own: [.claude/skills]
  wins: user # a personal skill overrides a project's
  flat: true
  moved: { CLAUDE_CONFIG_DIR: [.claude] }
isUsual: true
markers: [.claude, CLAUDE.md]
names: { reserved: [synced] }
isDefault: true
manualOnly: field
syntax:
  allArguments: true
  firstArgument: 0
  namedArguments: true
  escape: true
  shell: after-space
  shellFence: true
  variables: true
instructions:
  folder: ${CLAUDE_SKILL_DIR}
  tools: [AskUserQuestion, TodoWrite, TaskCreate, WebFetch, WebSearch, ExitPlanMode, Task tool, Agent tool]
commands: { folders: [.claude/commands], ending: .md, modelStarts: true }
catalogue: { characters: 8000, entry: 1536 } # 1% of a window of 200,000 tokens; a larger window has more
header:
  keys:
    - name
    - description
    - when_to_use
    - argument-hint
    - arguments
    - disable-model-invocation
    - user-invocable
    - allowed-tools
    - disallowed-tools
    - model
    - effort
    - context
    - agent
    - background
    - hooks
    - paths
    - shell
  looseValues: true
  optional: true
subagents:
  folders: { project: [.claude/agents], user: [.claude/agents] }
  ending: .md
  reserved: [general-purpose, statusline-setup]
  general: general-purpose
  callKey: subagent_type
  qualifiedInPlugin: true
  turnsKey: maxTurns
  keys: [model, effort, color, skills, background, isolation]
  skillsKey: skills
  equips: [mcpServers, memory, hooks]
  guards: [hooks.PreToolUse, isolation]
  inertInPlugin: [permissionMode, hooks, mcpServers]
  pluginRoot: ${CLAUDE_PLUGIN_ROOT}
  limit:
    listKey: tools
    denialKey: disallowedTools
    commas: true
    patterns: true # as authors mean them: Claude Code itself gives or denies the whole tool
    readOnly: { permissionMode: plan }
    tools:
      Read: [Read]
      Grep: [Grep]
      Glob: [Glob]
      Write: [Write]
      Edit: [Edit]
      NotebookEdit: [NotebookEdit]
      Bash: [Bash]
      WebFetch: [WebFetch]
      WebSearch: [WebSearch]
      TodoWrite: [TodoWrite]
      Skill: [Skill]
      Agent: [Agent]
    aliases:
      Task: [Agent]
      TaskCreate: [TodoWrite]
      # These give nothing any more.
      MultiEdit: []
      LS: []
      NotebookRead: []
      KillShell: []
      BashOutput: []
    mcp: mcp__{server}__{tool}
