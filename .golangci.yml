version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
  settings:
    misspell:
      ignore-rules: [cancelled, cancelling, colour, colours, behaviour, catalogue, labelled, signalled, dialling, misspelt]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [kumi]
