# yaml-language-server: $schema=../schemas/target.schema.json
name: codex
aliases: [codex-cli, codexcli, openai-codex]
title: Codex
format: skill-md
sources:
  - https://github.com/openai/codex, codex-rs/skills/src
  - Codex 0.177.4, run against a mock model
evidence: { folders: run, manualOnly: run, limits: run, syntax: run }
folders:
  project: [.agents/skills, .codex/skills]
  user: [.agents/skills, .codex/skills]
  own: [.codex/skills]
  moved: { CODEX_HOME: [.codex] }
isUsual: true
markers: [.codex, .agents, AGENTS.md]
names: { maxLength: 64 }
call: "${name}"
isDefault: true
manualOnly: policy-file # it ignores disable-model-invocation
nestedSkills: loaded
instructions:
  tools: [request_user_input, apply_patch, exec_command, spawn_agent]
drops: [byte-order-mark, space-above-header, no-description, unfit-name, metadata-not-mapping]
header:
  keys: [name, description, metadata]
  textMetadataKeys: [short-description]
subagents:
  folders: { project: [.codex/agents], user: [.codex/agents] }
  ending: .toml
  bodyKey: developer_instructions
  reserved: [default, worker, explorer]
  general: default
  callKey: agent_type
  keys: [model, model_reasoning_effort, nickname_candidates]
  equips: [mcp_servers, skills]
  guards: [hooks.PreToolUse]
  limit:
    switches:
      shell: { features: { shell_tool: false } }
    readOnly: { sandbox_mode: read-only } # the subagent still writes files
    tools:
      shell: [Bash, Read, Grep, Glob]
      apply_patch: [Write, Edit]
      web_search: [WebSearch, WebFetch]
      spawn_agent: [Agent]
