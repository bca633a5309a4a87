#!/bin/bash
# Sets the password of a new database, and then runs its arguments.
# The official image would fall back on a default password, and put a given one on a command line.
set -euo pipefail

if [[ ! -e "$NEO4J_HOME/data/dbms/auth.ini" ]]; then
    password="${SAMEAS_PASSWORD:?must be set at the first start, to 8 characters or more}"
    password="${password//\\/\\\\}"
    password="${password//\"/\\\"}"
    arguments="$(mktemp)"
    trap 'rm -f "$arguments"' EXIT
    printf 'org.neo4j.cli.AdminTool dbms set-initial-password -- "%s"' "$password" > "$arguments"
    LC_ALL=C.UTF-8 NEO4J_CONF="$NEO4J_HOME/conf" java -cp "$NEO4J_HOME/lib/*" "@$arguments"
    rm "$arguments"
fi

unset SAMEAS_PASSWORD
exec "$@"
