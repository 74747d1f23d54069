#!/usr/bin/env bash
# A throw-away PostgreSQL cluster on loopback, from Debian's package, for the tests and the benchmark.
#   postgres.sh start FOLDER    makes one in an empty folder, and prints its URL, with no database's name
#   postgres.sh crash FOLDER    ends it as a power cut would, and starts it again
#   postgres.sh stop FOLDER
set -euo pipefail
cd "$2"
programs=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort --version-sort | tail -n 1)
# PostgreSQL refuses to run as root.
as_owner=()
[ "$(id -u)" != 0 ] || as_owner=(setpriv --reuid postgres --regid postgres --clear-groups)
control() { "${as_owner[@]}" "$programs/pg_ctl" --pgdata data --log log --silent "$@" >&2; }

case $1 in
start)
  port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
  python3 -c 'import secrets; print(secrets.token_hex())' >password
  [ "$(id -u)" != 0 ] || chown postgres . password
  "${as_owner[@]}" "$programs/initdb" --pgdata data --username grade --pwfile password --auth password \
    --encoding UTF8 --no-locale --no-sync >/dev/null
  printf '%s\n' "port = $port" "listen_addresses = '127.0.0.1'" "unix_socket_directories = ''" \
    "max_connections = 500" >>data/postgresql.conf
  control start
  echo "postgres://grade:$(cat password)@127.0.0.1:$port"
  ;;
crash) control restart --mode immediate ;;
stop) control stop --mode immediate ;;
*) exit 2 ;;
esac
