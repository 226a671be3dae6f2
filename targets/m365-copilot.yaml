# yaml-language-server: $schema=../schemas/target.schema.json
name: m365-copilot
title: Microsoft 365 Copilot
format: openapi
sources:
  - https://github.com/MicrosoftDocs/m365copilot-docs, docs/known-issues.md
  - "@microsoft/m365-spec-parser 0.3.2, run"
evidence: { manualOnly: docs, limits: docs, syntax: docs }
manualOnly: confirmation
instructions: { filesByPath: true }
tools: { only: [WebSearch] }
openapi:
  version: 3.0.3 # its parser refuses 3.1
  needsServer: true
  httpsOnly: true
  plainSchemas: true
  flatRequests: true
  wordIds: true
