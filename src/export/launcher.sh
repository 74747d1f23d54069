#!/usr/bin/env bash
# Runs the bundled grade on the libraries that were bundled with it.
here=$(cd "$(dirname "$0")" && pwd)
export GRADE_CACHE=${GRADE_CACHE:-$here/cache}
export PATH=$here/node/bin:$here/rust/bin:$HOME/.cargo/bin:$PATH
[ -d "$here/rust" ] && export RUSTUP_HOME=$here/rust CARGO_HOME=$here/rust
for loader in "$here"/lib/ld-*; do
  [ -e "$loader" ] && exec "$loader" --library-path "$here/lib" "$here/bin/grade" "$@"
done
exec "$here/bin/grade" "$@"
