import type { Command } from "commander";

export const SUMMARIES: Record<string, Record<string, string>> = {
  "Compile:": {
    convert: "compile skills for one or more runtimes",
    inspect: "print the IR of skills",
    targets: "list the targets, and what each can express",
    explain: "say what a diagnostic's code means",
    roundtrip: "prove that skills come back unchanged from other formats",
  },
  "Author:": {
    init: "set a project up to keep its runtime folders in step",
    new: "start a skill",
    build: "write each skill into the folders that the project's runtimes read",
    check: "find mistakes in skills",
    migrate: "move old frontmatter keys to current ones",
  },
  "Sign and ship:": {
    keygen: "make a signing key",
    sign: "sign a skill, a tree of skills, an IR file or an Aeon document",
    verify: "check who signed a skill, and that nothing has changed since",
    pack: "make a reproducible, signed archive of a skill",
    publish: "write a signed index of skills that any web host can serve",
  },
  "Install:": {
    review: "show what a source's skills may do, before you trust it",
    add: "fetch, verify and install skills, and record them in the lock file",
    install: "install exactly what the lock file records",
    update: "move installed skills to their newest version",
    remove: "uninstall skills",
    list: "show the installed skills, for which runtime, and which are shadowed",
  },
  "Serve:": {
    serve: "serve skills over HTTP and MCP, with a page for people",
    mcp: "serve skills over MCP on standard input and output",
  },
};

const INSTALLER = ["add", "install", "update", "remove"];

/** A command's file gives it its arguments, options and action. It is loaded only when that command runs. */
export const loadCommand = (name: string): Promise<{ define(command: Command): void }> =>
  import(`./commands/${INSTALLER.includes(name) ? "installer" : name}.ts`);
