# yaml-language-server: $schema=../schemas/target.schema.json
name: plugin
title: Plugin bundle
format: skill-md
sources:
  - https://github.com/agentplugins/agent-plugins-spec, spec/1.0.0.md
  - https://code.claude.com/docs/en/plugin-marketplaces
  - Installed in Claude Code 2.1.358, Codex 0.177.4 and Copilot CLI 1.0.102
evidence: { manualOnly: run, limits: run, syntax: run }
bundle: plugin
readBy: [claude, codex, copilot, gemini, cursor]
# For loose skills, one SKILL.md serves every client: Claude Code's keys, within the limits of the others.
names: { alphabet: ascii-kebab, maxLength: 64 }
limits: { description: 1024, utf16: true }
manualOnly: policy-file
syntax:
  allArguments: true
  firstArgument: 0
  namedArguments: true
  escape: true
  shell: after-space
  shellFence: true
  variables: true
instructions:
  inAll: {} # Codex acts on none of it
  erasesUnfilled: true # Copilot CLI
header:
  textMetadataKeys: [short-description]
  ignoredBySome: [hooks] # Copilot approves tools, and runs no hook of a skill
  # Not disallowed-tools: only Claude Code would enforce it.
  keys:
    - name
    - description
    - when_to_use
    - argument-hint
    - arguments
    - disable-model-invocation
    - user-invocable
    - allowed-tools
    - model
    - effort
    - context
    - agent
    - background
    - hooks
    - paths
    - shell
# All but Cursor were run. Cursor's facts come from its documentation and from public plugins.
clients:
  claude:
    title: Claude Code
    manifest: .claude-plugin/plugin.json
    marketplace: .claude-plugin/marketplace.json
    keys: &described [name, version, description, author, homepage, repository, license, keywords]
    reserved:
      - ^(anthropic|claude)-?(marketplace|plugins|official)
      - official-?(anthropic|claude)|(anthropic|claude)-?official
      - ^claude-(code-marketplace|code-plugins|community|for-legal|for-financial-services)$
      - ^(agent-skills|anthropic-agent-skills|life-sciences|healthcare|inline|builtin)$
      - ^(knowledge-work|financial-services|first-party)-plugins$
    install: ["claude plugin marketplace add {top}", "claude plugin install {plugin}@{marketplace}"]
    call: /{plugin}:{name}
    agents: agents
    loads:
      - commands/*.md
      - agents/*.md
      - output-styles/*
      - monitors/*
      - bin/*
      - hooks/hooks.json
      - .mcp.json
      - .lsp.json
      - settings.json
    root: CLAUDE_PLUGIN_ROOT
    hooks:
      file: hooks/hooks.json
      events:
        SessionStart: SessionStart
        SessionEnd: SessionEnd
        UserPromptSubmit: UserPromptSubmit
        PreToolUse: PreToolUse
        PostToolUse: PostToolUse
        Stop: Stop
        SubagentStop: SubagentStop
        PreCompact: PreCompact
      guards: [PreToolUse, PermissionRequest]
      tools:
        Bash: { names: [Bash] }
        Read: { names: [Read] }
        Write: { names: [Write] }
        Edit: { names: [Edit, MultiEdit] }
        Grep: { names: [Grep] }
        Glob: { names: [Glob] }
        WebFetch: { names: [WebFetch] }
        WebSearch: { names: [WebSearch] }
        Agent: { names: [Agent, Task], inexact: true }
        Skill: { names: [Skill], inexact: true }
      mcpTool: mcp__{server}__{tool}
      pluginMcpTool: mcp__plugin_{plugin}_{server}__{tool}
      matching: list
      timeout: { unit: s, default: 600 }
      startsIn: project
      project: CLAUDE_PROJECT_DIR
      data: CLAUDE_PLUGIN_DATA
      plainContext: true
      keys: [async, statusMessage]
      like: codex
      answers:
        ask: &ask
          hookSpecificOutput: { hookEventName: $event, permissionDecision: ask, permissionDecisionReason: $text }
        rewrite: { hookSpecificOutput: { hookEventName: $event, updatedInput: $input } }
        context: &context { hookSpecificOutput: { hookEventName: $event, additionalContext: $text } }
    servers:
      file: .mcp.json
      variables: braced
      project: CLAUDE_PROJECT_DIR
      data: CLAUDE_PLUGIN_DATA
      startsIn: project
      transports: [stdio, http, sse, ws]
  codex:
    title: Codex
    manifest: .codex-plugin/plugin.json
    marketplace: .agents/plugins/marketplace.json
    keys: *described
    reserved: [^openai-]
    install: ["codex plugin marketplace add {top}", "codex plugin add {plugin}@{marketplace}"]
    call: ${plugin}:{name}
    loads: [commands/*.md, hooks/hooks.json, hooks.json, .mcp.json, .app.json]
    root: CLAUDE_PLUGIN_ROOT
    hooks:
      file: hooks/hooks.json
      events:
        SessionStart: SessionStart
        SessionEnd: SessionEnd
        UserPromptSubmit: UserPromptSubmit
        PreToolUse: PreToolUse
        PostToolUse: PostToolUse
        Stop: Stop
        SubagentStop: SubagentStop
        PreCompact: PreCompact
      guards: [PreToolUse, PermissionRequest]
      tools: # it reads, searches and opens skills through the shell
        Bash: { names: [Bash] }
        Write: { names: [apply_patch, Write], unpack: patch, opaque: true }
        Edit: { names: [apply_patch, Edit], unpack: patch, opaque: true }
        Agent: { names: [spawn_agent, Agent], input: { subagent_type: agent_type, prompt: message }, inexact: true }
      mcpTool: mcp__{server}__{tool}
      wordServers: true
      matching: list
      timeout: { unit: s, default: 600 }
      startsIn: project
      data: CLAUDE_PLUGIN_DATA
      plainContext: true
      keys: [async, statusMessage]
      like: claude
      needsTrust: true
      answers: { context: *context }
    servers:
      file: .mcp.json
      variables: named
      startsIn: project
      transports: [stdio, http]
      allow: enabled_tools
      deny: disabled_tools
  copilot:
    title: Copilot CLI
    manifest: .github/plugin/plugin.json
    marketplace: .github/plugin/marketplace.json
    keys: *described
    reserved: ["^(copilot-plugins|awesome-copilot)$"] # it comes with these
    install: ["copilot plugin marketplace add {fullTop}", "copilot plugin install {plugin}@{marketplace}"]
    call: /{name} # a user types /plugin:name, but the model, which reads this, finds only the bare name
    agents: agents
    loads: [commands/*.md, agents/*.md, hooks.json, hooks/hooks.json, .mcp.json, .github/mcp.json, lsp.json, .github/lsp.json]
    root: CLAUDE_PLUGIN_ROOT
    hooks:
      file: hooks/hooks.json
      events:
        SessionStart: SessionStart
        SessionEnd: SessionEnd
        UserPromptSubmit: UserPromptSubmit
        PreToolUse: PreToolUse
        PostToolUse: PostToolUse
        Stop: Stop
        SubagentStop: SubagentStop
      guards: [PreToolUse, PermissionRequest]
      tools: # with a GPT model it edits by patch
        Bash: { names: [Bash] }
        Read: { names: [Read], input: &path { file_path: path } }
        Write: { names: [Write, apply_patch], input: &create { file_path: path, content: file_text }, unpack: patch }
        Edit:
          names: [Edit, apply_patch]
          input: &edit { file_path: path, old_string: old_str, new_string: new_str }
          unpack: patch
        Grep: { names: [Grep, rg], input: &paths { path: paths } }
        Glob: { names: [Glob], input: *paths }
        WebFetch: { names: [WebFetch, web_fetch] }
        WebSearch: { names: [WebSearch, web_search] }
        Agent: { names: [Agent], input: &task { subagent_type: agent_type }, inexact: true }
        Skill: { names: [skill], inexact: true }
      mcpTool: "{server}-{tool}"
      matching: whole
      fields: { tool_response: tool_result }
      sources: { startup: new }
      timeout: { unit: s, default: 30 }
      startsIn: plugin
      project: CLAUDE_PROJECT_DIR
      data: CLAUDE_PLUGIN_DATA
      failureBlocks: true
      answers:
        # The model is not told the reason of exit code 2.
        deny: { hookSpecificOutput: { hookEventName: $event, permissionDecision: deny, permissionDecisionReason: $text } }
        ask: *ask
        block: { decision: block, reason: $text }
        context: { additionalContext: $text }
      own:
        events:
          SessionStart: sessionStart
          SessionEnd: sessionEnd
          UserPromptSubmit: userPromptSubmitted
          PreToolUse: preToolUse
          PostToolUse: postToolUse
          Stop: agentStop
          SubagentStop: subagentStop
        guards: [preToolUse, permissionRequest]
        tools:
          Bash: { names: [bash] }
          Read: { names: [view], input: *path }
          Write: { names: [create], input: *create }
          Edit: { names: [edit], input: *edit }
          Grep: { names: [grep, rg], input: *paths }
          Glob: { names: [glob], input: *paths }
          WebFetch: { names: [web_fetch] }
          Agent: { names: [task], input: *task, inexact: true }
          Skill: { names: [skill], inexact: true }
        mcpTool: "{server}-{tool}"
        matching: whole
        fields: { session_id: sessionId, tool_name: toolName, tool_input: toolArgs, tool_response: toolResult }
        inputAsText: true
        sources: { startup: new }
        timeout: { unit: s, default: 30 }
        startsIn: plugin
        project: CLAUDE_PROJECT_DIR
        data: CLAUDE_PLUGIN_DATA
        failureBlocks: true
    servers:
      file: .mcp.json
      variables: shell
      startsIn: plugin
      transports: [stdio, http, sse]
      takesCwd: true
      allow: tools
  gemini:
    title: Gemini CLI
    manifest: gemini-extension.json
    keys: [name, version, description]
    install: ["gemini extensions install {folder}"]
    call: /{plugin}:{name}
    agents: agents
    commands: commands
    loads: [commands/*.toml, agents/*.md, policies/*.toml, hooks/hooks.json, GEMINI.md]
    root: extensionPath
    hooks:
      file: hooks/hooks.json
      events:
        SessionStart: SessionStart
        SessionEnd: SessionEnd
        UserPromptSubmit: BeforeAgent
        PreToolUse: BeforeTool
        PostToolUse: AfterTool
        Stop: AfterAgent
        PreCompact: PreCompress
      guards: [BeforeTool, BeforeToolSelection]
      tools:
        Bash: { names: [run_shell_command] }
        Read: { names: [read_file] }
        Write: { names: [write_file] }
        Edit: { names: [replace], input: { replace_all: allow_multiple } }
        Grep: { names: [grep_search], input: { path: dir_path, glob: include_pattern } }
        Glob: { names: [glob], input: { path: dir_path } }
        WebFetch: { names: [web_fetch], unpack: urls, opaque: true }
        WebSearch: { names: [google_web_search] }
        Agent: { names: [invoke_agent], input: { subagent_type: agent_name }, inexact: true }
        Skill: { names: [activate_skill], input: { skill: name }, inexact: true }
      mcpTool: mcp_{server}_{tool}
      matching: search
      fields: { last_assistant_message: prompt_response }
      timeout: { unit: ms, default: 60000 }
      startsIn: project
      project: GEMINI_PROJECT_DIR
      deaf: [PreCompact]
      denials: { key: excludeTools, folder: policies }
      answers: # it can ask, but then hangs where nobody is there to answer
        rewrite: { hookSpecificOutput: { hookEventName: $event, tool_input: $input } }
        context: *context
    servers:
      variables: shell
      project: workspacePath
      startsIn: project
      transports: [stdio, http, sse]
      takesCwd: true
      allow: includeTools
      deny: excludeTools
  cursor:
    title: Cursor
    manifest: .cursor-plugin/plugin.json
    marketplace: .cursor-plugin/marketplace.json
    keys: *described
    call: /{name}
    agents: agents
    loads: [commands/*, agents/*, rules/*, hooks/hooks.json, mcp.json]
    root: CURSOR_PLUGIN_ROOT
    hooks:
      file: hooks/hooks.json
      flat: true
      events:
        SessionStart: sessionStart
        SessionEnd: sessionEnd
        UserPromptSubmit: beforeSubmitPrompt
        PreToolUse: preToolUse
        PostToolUse: postToolUse
        Stop: stop
        SubagentStop: subagentStop
      guards: [preToolUse, beforeShellExecution, beforeMCPExecution, beforeReadFile]
      tools:
        Bash: { names: [Shell] }
        Read: { names: [Read], opaque: true }
        Write: { names: [Write], opaque: true }
        Edit: { names: [Write], opaque: true }
        Grep: { names: [Grep], opaque: true }
        Agent: { names: [Task], opaque: true }
      matching: search
      fields: { session_id: conversation_id, tool_response: tool_output }
      timeout: { unit: s }
      startsIn: plugin
      project: CURSOR_PROJECT_DIR
      deaf: [Stop, SubagentStop]
      answers: { context: { additional_context: $text } }
    servers:
      file: mcp.json
      variables: env
      project: workspaceFolder
      startsIn: project
      transports: [stdio, http, sse]
