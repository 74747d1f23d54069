#!/usr/bin/env bash
# Gradescope runs this once, to build the image. It installs whatever the problems need and the image lacks.
set -euo pipefail
# Without Landlock, submissions run as another user, who must be able to use all that is installed here.
umask 022
here=$(cd "$(dirname "$0")" && pwd)
languages="@LANGUAGES@"
has_packages="@HAS_PACKAGES@"
# Not every way of unpacking a zip keeps these bits.
find "$here/grade" "$here/bin" "$here/lib" -type f -exec chmod +x {} + 2>/dev/null || true

packages() { apt-get update && apt-get install -y --no-install-recommends "$@"; }
# One in root's home counts as lacking, since that user could not reach it.
lacks() {
  [[ " $languages " == *" $1 "* ]] || return 1
  found=$("$here/grade" doctor --no-sandbox | grep -w -A1 "✓ $1") || true
  [[ -z $found || $found == *" $HOME/"* ]]
}

python3 -m pip --version >/dev/null 2>&1 || packages python3 python3-pip
if lacks javascript || lacks typescript; then
  packages ca-certificates curl
  mkdir -p "$here/node"
  curl -fsSL https://nodejs.org/dist/v22.11.0/node-v22.11.0-linux-x64.tar.gz | tar -xz --strip-components=1 -C "$here/node"
fi
if [[ $languages == *typescript* && ! -x $here/node/bin/npm ]]; then
  command -v npm >/dev/null || packages npm
fi
if lacks java; then
  packages openjdk-17-jdk-headless || packages default-jdk-headless
fi
if lacks cpp || lacks c; then
  packages g++ libc6-dev
fi
if lacks rust; then
  packages ca-certificates curl gcc libc6-dev
  curl -fsSL https://sh.rustup.rs |
    RUSTUP_HOME=$here/rust CARGO_HOME=$here/rust sh -s -- -y --profile minimal --no-modify-path
fi

# An image without the problems' packages, or esbuild, could grade nobody, so it is not built.
if [[ $has_packages == true || $languages == *typescript* ]]; then
  "$here/grade" doctor --install --problems "$here/problems" --no-sandbox
fi

# Proves the problems here, and fetches the tools that they need. Only the instructor's own code runs.
"$here/grade" check --problems "$here/problems" --no-sandbox || [ $? = 1 ]
