groups:
  - name: ralph
    rules:
      - alert: RalphMonitorDown
        expr: up{job="ralph-monitor"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "The monitor at {{ $labels.instance }} does not answer"

      - alert: RalphVmDisconnected
        expr: ralph_vm_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.vm }} cannot be reached"

      # It clears after an hour, though the loop stays listed for a day.
      - alert: RalphLoopErrored
        expr: >
          ralph_loop_health{health="errored"} == 1
          and ignoring (health) time() - ralph_loop_last_activity_timestamp_seconds < 3600
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.project }} on {{ $labels.vm }} ended with work left"

      - alert: RalphLoopStale
        expr: ralph_loop_health{health="stale"} == 1
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.project }} on {{ $labels.vm }} has gone silent"

      - alert: RalphLoopNotCommitting
        expr: >
          ralph_loop_tool_calls - ralph_loop_tool_calls offset 1h > 0
          and ralph_loop_commits == ralph_loop_commits offset 1h
          and ignoring (health) ralph_loop_health{health="running"} == 1
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.project }} on {{ $labels.vm }} has worked for an hour without a commit"

      - alert: RalphSpendingFast
        expr: sum(ralph_loop_cost_usd - (ralph_loop_cost_usd offset 1h or ralph_loop_cost_usd * 0)) > 50
        labels: { severity: warning }
        annotations:
          summary: 'The fleet has spent ${{ $value | printf "%.0f" }} in the last hour'
