#!/usr/bin/env bash
# Usage: pack.sh FILE.vsix
# Bundles the VS Code extension and packages it as FILE.vsix.
set -euo pipefail

output_path=$(realpath -m "$1")
source_directory=$(dirname "$(realpath "$0")")
node_bin=$source_directory/../../node_modules/.bin
staging_directory=$(mktemp -d)
trap 'rm -rf "$staging_directory"' EXIT

cp "$source_directory/package.json" "$source_directory/README.md" "$staging_directory"
"$node_bin/esbuild" "$source_directory/extension.ts" --bundle --minify --platform=node \
  --external:vscode --log-level=warning --outfile="$staging_directory/extension.cjs"
cd "$staging_directory"
"$node_bin/vsce" package --no-dependencies --allow-missing-repository --skip-license --out "$output_path"
