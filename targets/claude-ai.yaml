# yaml-language-server: $schema=../schemas/target.schema.json
name: claude-ai
title: claude.ai
format: skill-md
sources:
  - The skills guide of the Claude API, and help article 12512198
  - https://code.claude.com/docs/en/skills
evidence: { manualOnly: docs, limits: docs, syntax: docs }
names: { alphabet: ascii-kebab, maxLength: 64, forbiddenWords: [anthropic, claude] }
limits: { description: 1024, compatibility: 500, skillBytes: 30000000 }
tagFreeDescription: true
nestedSkills: refused
archiveWrapper: true
drops: [no-name, no-description, unfit-name, long-description]
header:
  keys: [name, description, license, compatibility, metadata, allowed-tools]
  closed: true # any other key fails the upload
  toolList: spaces
  textMetadata: true
  blockStyle: true
