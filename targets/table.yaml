# Runtimes of which only the folders are known. Each row is a target: `common`, with its own name and folders.
# `home: .x` stands for `.x/skills` in a project and under `~`, and for the marker `.x`. `variable` moves `~/.x`.
common:
  format: skill-md
  isRow: true
  sources:
    - The tables of https://github.com/vercel-labs/skills 1.7.4 and https://github.com/dyoshikawa/rulesync 17.0.0
  evidence: { folders: peer }
  # What is unknown fails closed: the specification's limits hold, a restricted skill is refused, nothing is relied on
  # to be filled or run, and text is kept from running as a command.
  names: { alphabet: ascii-kebab, maxLength: 64 }
  limits: { description: 1024, compatibility: 500, utf16: true }
  instructions:
    inSome: { shell: anywhere, shellFence: true }
  nestedSkills: loaded
  header:
    keys: [name, description]
rows:
  adal: { title: AdaL, home: .adal }
  aider-desk: { title: AiderDesk, home: .aider-desk }
  astrbot: { title: AstrBot, project: data/skills, user: .astrbot/data/skills, markers: [data/skills], userMarkers: [.astrbot] }
  augment: { title: Augment, home: .augment, aliases: [auggie] }
  autohand: { title: Autohand Code CLI, home: .autohand, aliases: [autohand-code], variable: AUTOHAND_HOME }
  bob: { title: IBM Bob, home: .bob }
  codearts: { title: CodeArts Agent, home: .codeartsdoer, aliases: [codearts-agent] }
  codebuddy: { title: CodeBuddy, home: .codebuddy }
  codemaker: { title: Codemaker, home: .codemaker }
  codestudio: { title: Code Studio, home: .codestudio }
  command-code: { title: Command Code, home: .commandcode }
  continue: { title: Continue, home: .continue }
  cortex: { title: Cortex Code, home: .cortex, user: .snowflake/cortex/skills, userMarkers: [.snowflake/cortex] }
  deepagents: { title: Deep Agents, home: .deepagents, project: .agents/skills, user: .deepagents/agent/skills }
  deepseek-harness: { title: DeepSeek Harness, home: .dsh, aliases: [dsh] }
  dexto: { title: Dexto, home: .dexto, project: .agents/skills, user: .agents/skills }
  eve: { title: Eve, project: agent/skills }
  firebender: { title: Firebender, home: .firebender, project: .agents/skills }
  forgecode: { title: ForgeCode, home: .forge }
  fx: { title: fx, home: .fx, project: .agents/skills, user: .agents/skills }
  grok: { title: Grok Build, home: .grok, variable: GROK_HOME }
  iflow: { title: iFlow CLI, home: .iflow, aliases: [iflow-cli] }
  inference-sh: { title: inference.sh, home: .inferencesh }
  jazz: { title: Jazz, home: .jazz }
  jetbrains-ai: { title: JetBrains AI Assistant, project: .agents/skills, markers: [.aiassistant], aliases: [aiassistant] }
  kimchi: { title: Kimchi, home: .kimchi, user: .config/kimchi/harness/skills, userMarkers: [.config/kimchi] }
  kode: { title: Kode, home: .kode }
  lingma: { title: Lingma, home: .lingma }
  loaf: { title: Loaf, home: .loaf, project: .agents/skills, user: .agents/skills }
  mcpjam: { title: MCPJam, home: .mcpjam }
  minimax: { title: MiniMax Code, home: .minimax, aliases: [minimax-code] }
  moxby: { title: Moxby, home: .moxby }
  muse: { title: Meta Muse Code, project: .agents/skills, aliases: [muse-code] }
  mux: { title: Mux, home: .mux }
  neovate: { title: Neovate, home: .neovate }
  ona: { title: Ona, home: .ona }
  openhands: { title: OpenHands, home: .openhands }
  pochi: { title: Pochi, home: .pochi }
  pool: { title: Pool, home: .poolside, user: .config/poolside/skills, userMarkers: [.config/poolside], aliases: [poolside] }
  posit-assistant: { title: Posit Assistant, home: .posit/assistant }
  promptscript: { title: PromptScript, project: .agents/skills, markers: [.promptscript, promptscript.yaml] }
  qoder: { title: Qoder, home: .qoder }
  qoder-cn: { title: Qoder CN, home: .qoder-cn, project: .qoder/skills }
  reasonix: { title: Reasonix, home: .reasonix }
  replit: { title: Replit, project: .agents/skills, user: .config/agents/skills, markers: [.replit] }
  rovodev: { title: Rovo Dev, home: .rovodev }
  sarvam: { title: Sarvam Code, home: .sarvam, project: .agents/skills, user: .agents/skills, aliases: [sarvam-code] }
  tabnine: { title: Tabnine CLI, home: .tabnine/agent, aliases: [tabnine-cli], markers: [.tabnine] }
  terramind: { title: Terramind, home: .terramind }
  tinycloud: { title: Tinycloud, home: .tinycloud }
  trae-cn: { title: Trae CN, home: .trae-cn, project: .trae/skills }
  zcode: { title: ZCode, home: .zcode }
  zencoder: { title: Zencoder, home: .zencoder }
  zenflow: { title: Zenflow, home: .zencoder, markers: [] }
