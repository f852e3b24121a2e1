# A PostgreSQL server for the tests, on a private socket, that is gone when the script ends.
# shellcheck shell=bash

start_postgres() {
  postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
  postgres_folder=$(mktemp -d)
  as_owner=(env -C /)
  # PostgreSQL refuses to run as root.
  if ((EUID == 0)); then
    chown postgres "$postgres_folder"
    as_owner+=(setpriv --reuid postgres --regid postgres --clear-groups)
  fi
  trap stop_postgres EXIT
  "${as_owner[@]}" "$postgres_bin/initdb" --no-sync --auth trust --username homeroom \
    --encoding UTF8 --locale C "$postgres_folder/data" >/dev/null
  launch_postgres
  export HOMEROOM_TEST_POSTGRES="postgresql://homeroom@/postgres?host=$postgres_folder"
}

launch_postgres() {
  "${as_owner[@]}" "$postgres_bin/pg_ctl" start --silent --wait -D "$postgres_folder/data" \
    -l "$postgres_folder/log" -o "-k $postgres_folder -c listen_addresses= -c fsync=off"
}

# halt_postgres fast|immediate
halt_postgres() {
  "${as_owner[@]}" "$postgres_bin/pg_ctl" stop --silent -m "$1" -D "$postgres_folder/data"
}

stop_postgres() {
  halt_postgres immediate || true
  rm -rf "$postgres_folder"
}
