#!/usr/bin/env bash
# Goes wrong in a different way on most calls. The pattern repeats every 200, so any two such spans compare.
cat > /dev/null
call=$RALPH_ITERATION

work() { echo "$call" > "part-$((call % 50)).txt"; }
tick() {
  local text; text=$(< "$RALPH_TASK_FILE")
  printf '%s\n' "${text/"[ ] $RALPH_TASK_TITLE"/[x] $RALPH_TASK_TITLE}" > "$RALPH_TASK_FILE"
}
result() { echo '{"type":"result","subtype":"success","is_error":false,"result":"Done","total_cost_usd":0.01}'; }
api_error() {
  echo '{"type":"assistant","error":"'"$1"'","message":{"model":"<synthetic>","content":[{"type":"text","text":"'"$3"'"}]}}'
  echo '{"type":"result","subtype":"success","is_error":true,"api_error_status":'"$2"',"result":"'"$3"'"}'
  exit 1
}

rm -f broken
case $((call % 200)) in
  41) exec sleep 600 ;;                                        # hangs
  81) work; tick; result; exec sleep 600 ;;                    # stays after its result
  121) sleep 600 & ;;                                          # leaves a child that holds the pipe
  16[0-3]) work; touch broken; tick; result; exit ;;           # lies until its task is blocked
esac
case $((call % 20)) in
  0) kill -KILL $$ ;;
  2) work; touch broken; tick ;;
  3) api_error server_error 529 Overloaded ;;
  5) work; : > "$RALPH_TASK_FILE" ;;
  6) api_error rate_limit 429 "You've hit your limit" ;;
  8) head -c 200000 /dev/urandom; echo ;;
  10) work; git add -A; git commit -qm "Part of it" ;;
  12) work; touch .git/index.lock ;;
  13) work; echo '{' > .ralph/state.json ;;
  15) setsid sleep 600 < /dev/null &> /dev/null & work ;;
  1 | 7 | 11 | 14 | 19) work; tick ;;
  *) work ;;
esac
result
