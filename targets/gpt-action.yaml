# yaml-language-server: $schema=../schemas/target.schema.json
name: gpt-action
title: GPT action
format: openapi
sources:
  - https://developers.openai.com/api/docs/actions/production
  - The editor's errors as its users quote them, for the counts and the schema rules (not run)
evidence: { manualOnly: docs, limits: docs, syntax: docs }
limits:
  description: 300
  instructions: 8000
  operations: 30
  operationDescription: 300
  parameterDescription: 700
  documentBytes: 1000000
  utf16: true
manualOnly: confirmation
instructions: { filesByPath: true }
tools: { only: [WebSearch, WebFetch] }
openapi:
  version: 3.1.0
  instructionsFile: true
  needsServer: true
  httpsOnly: true
  plainSchemas: true
  objectBodies: true
  parameterPlaces: [path, query]
