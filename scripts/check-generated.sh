#!/usr/bin/env bash
# Fails if the committed code differs from what the .proto and .sql files generate.
# Usage: check-generated.sh BUF SQLC
set -euo pipefail

fresh=$(mktemp -d)
trap 'rm -rf "$fresh"' EXIT
"$1" generate --output "$fresh"
if ! diff -r --exclude='*.proto' "$fresh/proto" proto || ! "$2" diff; then
  echo "The generated code is out of date. Run: make generate" >&2
  exit 1
fi
