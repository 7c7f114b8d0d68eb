# Takes the place of `memobank` on a client's PATH. It runs the real one, and logs what passes between them.
# spy.py sets `real`, `logs` and `server_delay` above this text, since some clients strip the environment.

# Copies its input to its output and to the server's log, with a label.
log_messages() {
  while IFS= read -r line; do
    printf '%s %s\n' "$1" "$line" >>"$logs/mcp.log"
    printf '%s\n' "$line"
  done
}

run_server() {
  log_messages "$1>" | {
    sleep "$server_delay"
    "$real" "$@"
  } | log_messages "$1<"
}

# Each call gets a folder of its own, since hooks may run at the same time.
run_hook() {
  call="$logs/hooks/$(date +%s%N)-$$"
  mkdir -p "$call"
  printf '%s\n' "$@" >"$call/argv"
  cat >"$call/payload"
  "$real" "$@" <"$call/payload" >"$call/reply"
  status=$?
  cat "$call/reply"
  return "$status"
}

case " $* " in
  " agent-hook "*) run_hook "$@" ;;
  *" serve "*) run_server "$@" ;;
  *) exec "$real" "$@" ;;
esac
