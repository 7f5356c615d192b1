version: v2
managed:
  enabled: true
  override:
    - file_option: go_package_prefix
      value: github.com/kango/kango/proto
plugins:
  - local: [go, tool, protoc-gen-go]
    out: proto
    opt: paths=source_relative
  - local: [go, tool, protoc-gen-connect-go]
    out: proto
    opt: [paths=source_relative, simple]
