# yaml-language-server: $schema=../schemas/target.schema.json
name: gemini
aliases: [gemini-cli, geminicli]
title: Gemini CLI
format: skill-md
sources:
  - https://github.com/google-gemini/gemini-cli, docs/cli/skills.md
  - Gemini CLI 0.72.0, run against a mock model
evidence: { folders: run, manualOnly: run, limits: run, syntax: docs }
folders:
  project: [.agents/skills, .gemini/skills]
  user: [.agents/skills, .gemini/skills]
  own: [.gemini/skills]
  flat: true
  moved: { GEMINI_CLI_HOME: [.] }
isUsual: true
markers: [.gemini, GEMINI.md]
manualOnly: confirmation # no skill can be hidden, but each activation asks the user, unless YOLO mode or a policy allows it
instructions:
  tools: [ask_user, run_shell_command, write_todos, google_web_search, invoke_agent]
commands: { folders: [.gemini/commands], ending: .toml, syntax: { braces: true } }
drops: [space-above-header, no-name, no-description]
header:
  keys: [name, description]
subagents:
  folders: { project: [.gemini/agents], user: [.gemini/agents] }
  ending: .md
  reserved: [generalist]
  general: generalist
  callKey: agent_name
  turnsKey: max_turns
  keys: [model, temperature, timeout_mins, display_name] # an unknown key drops the subagent
  equips: [mcp_servers]
  staysHome: { kind: remote }
  pluginRoot: ${extensionPath}
  fillsVariables: true
  limit:
    listKey: tools
    tools:
      read_file: [Read]
      grep_search: [Grep]
      glob: [Glob]
      list_directory: [Glob]
      write_file: [Write]
      replace: [Edit]
      run_shell_command: [Bash]
      web_fetch: [WebFetch]
      google_web_search: [WebSearch]
      write_todos: [TodoWrite]
      activate_skill: [Skill]
    aliases: { read_many_files: [Read], search_file_content: [Grep] }
    mcp: mcp_{server}_{tool}
    allMcp: mcp_*
