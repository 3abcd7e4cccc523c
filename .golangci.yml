version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, unconvert, unparam, wastedassign]
  exclusions:
    presets: [std-error-handling]
    rules:
      # It can import nothing but syscall, whose errors are never wrapped.
      - { path: internal/relay/, linters: [errorlint] }
formatters:
  enable: [gofmt]
