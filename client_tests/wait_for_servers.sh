# Waits until COUNT servers have listed their tools, or for 28 seconds: a client allows a command 30.
# usage: sh wait_for_servers.sh LOG COUNT
for _ in $(seq 56); do
  [ "$(grep -c inputSchema "$1")" -ge "$2" ] && break
  sleep 0.5
done
sleep 1 # for the client to take the list in
