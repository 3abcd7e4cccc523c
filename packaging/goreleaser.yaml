version: 2
project_name: pagelens

snapshot:
  version_template: '{{ .Env.VERSION }}'

builds:
  - main: ./cmd/pagelens
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ['-s -w -X github.com/pagelens/pagelens/internal/command.release=v{{ .Version }}']

archives:
  - files: [LICENSE, README.md, docs]
    format_overrides:
      - goos: windows
        formats: [zip]

nfpms:
  - formats: [deb]
    description: The eyes and hands of an AI agent in a web browser
    maintainer: The pagelens project
    license: MIT
    section: web
    recommends: ['chromium-headless-shell | chromium | chromium-browser | google-chrome-stable']
    contents:
      - { src: LICENSE, dst: /usr/share/doc/pagelens/copyright }

checksum:
  name_template: checksums.txt
