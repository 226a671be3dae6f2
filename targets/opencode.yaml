# yaml-language-server: $schema=../schemas/target.schema.json
name: opencode
title: OpenCode
format: skill-md
sources:
  - https://github.com/anomalyco/opencode, packages/web/src/content/docs/skills.mdx
  - OpenCode 1.19.5, run against a mock model
evidence: { folders: run, manualOnly: run, limits: run, syntax: run }
folders:
  project: [.opencode/skills, .opencode/skill, .agents/skills, .claude/skills]
  user: [.config/opencode/skills, .config/opencode/skill, .opencode/skills, .opencode/skill, .agents/skills, .claude/skills]
  own: [.opencode/skills, .opencode/skill, .config/opencode/skills, .config/opencode/skill]
  moved: { XDG_CONFIG_HOME: [.config] }
isUsual: true
markers: [.opencode, opencode.json, opencode.jsonc]
userMarkers: [.config/opencode, .opencode]
manualOnly: omit-description # that only unlists a skill; the `hidingRule` denies it
syntax: { allArguments: true, firstArgument: 1, lastTakesRest: true, shell: anywhere }
instructions:
  inAll: {} # nothing is filled or run when the model starts the skill
  fullForUser: true
  erasesUnfilled: true
  tools: [todowrite, webfetch]
commands: { folders: [.opencode/commands, .opencode/command], ending: .md }
unapprovedShell: true
nestedSkills: loaded
# Of two skills with one name it keeps whichever is read last, so a copy in its own folder shadows nothing for sure.
hidingRule:
  project: [opencode.json, opencode.jsonc, .opencode/opencode.json, .opencode/opencode.jsonc]
  user: [.config/opencode/opencode.json, .config/opencode/opencode.jsonc]
  path: [permission, skill]
  value: deny
  agentsKey: agent
drops: [space-above-header, no-name, invalid-yaml]
header:
  keys: [name, description]
subagents:
  folders: { project: [.opencode/agents, .opencode/agent], user: [.config/opencode/agents, .config/opencode/agent] }
  ending: .md
  namedByFile: true
  nameless: true
  reserved: [build, plan, general, explore, title, summary, compaction]
  general: general
  callKey: subagent_type
  always: { mode: subagent }
  manualOnly: [{ mode: primary }]
  turnsKey: steps
  keys: [mode, model, temperature, top_p, color, hidden] # `color: red` keeps OpenCode from starting
  staysHome: { disable: true }
  limit:
    rulesKey: permission
    flagsKey: tools
    otherRules: { external_directory: ask }
    tools:
      read: [Read]
      grep: [Grep]
      glob: [Glob]
      edit: [Write, Edit]
      bash: [Bash]
      webfetch: [WebFetch]
      websearch: [WebSearch]
      todowrite: [TodoWrite]
      skill: [Skill]
      task: [Agent]
    aliases: { write: [Write, Edit], patch: [Write, Edit], multiedit: [Write, Edit], list: [], doom_loop: [], question: [] }
    mcp: "{server}_{tool}"
