# yaml-language-server: $schema=../schemas/target.schema.json
name: cursor
aliases: [cursor-agent]
title: Cursor
format: skill-md
sources:
  - https://cursor.com/docs/skills (documented, not run)
evidence: { folders: docs, manualOnly: docs, limits: docs }
folders:
  project: [.agents/skills, .cursor/skills, .claude/skills, .codex/skills]
  user: [.agents/skills, .cursor/skills, .claude/skills, .codex/skills]
  own: [.cursor/skills]
isUsual: true
markers: [.cursor, .cursorrules]
names: { alphabet: ascii-kebab, maxLength: 64 }
manualOnly: field
commands: { folders: [.cursor/commands], ending: .md }
nestedSkills: loaded
header:
  keys: [name, description, paths, globs, disable-model-invocation, metadata] # globs is the older name of paths
subagents:
  folders:
    project: [.cursor/agents, .claude/agents, .codex/agents]
    user: [.cursor/agents, .claude/agents, .codex/agents]
  ownWins: true
  ending: .md
  keys: [model, is_background]
  limit:
    readOnly: { readonly: true } # it has no list of tools
    readOnlyHolds: true
    tools:
      Read: [Read]
      Grep: [Grep, Glob]
      Write: [Write, Edit]
      Shell: [Bash]
      Web: [WebFetch, WebSearch]
      Task: [Agent]
