# For `promtool test rules`. Each alert has a series that raises it, and one that must not.
rule_files: [../../deploy/alerts.yml]
evaluation_interval: 1m

tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="ralph-monitor", instance="a:4020"}', values: "1 0x5" }
      - { series: 'ralph_vm_up{vm="down"}', values: "1 0x5" }
      - { series: 'ralph_vm_up{vm="blip"}', values: "1 1 1 0 1 1" }
    alert_rule_test:
      - alertname: RalphMonitorDown
        eval_time: 1m
      - alertname: RalphMonitorDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, job: ralph-monitor, instance: "a:4020" }
            exp_annotations: { summary: "The monitor at a:4020 does not answer" }
      - alertname: RalphVmDisconnected
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, vm: down }
            exp_annotations: { summary: down cannot be reached }

  - interval: 1m
    input_series:
      - { series: 'ralph_loop_health{vm="v", project="failed", health="errored"}', values: "1x70" }
      - { series: 'ralph_loop_last_activity_timestamp_seconds{vm="v", project="failed"}', values: "0x70" }
      - { series: 'ralph_loop_health{vm="v", project="quiet", health="stale"}', values: "0x3 1x60" }
    alert_rule_test:
      - alertname: RalphLoopErrored
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, vm: v, project: failed, health: errored }
            exp_annotations: { summary: failed on v ended with work left }
      - alertname: RalphLoopErrored
        eval_time: 65m
      - alertname: RalphLoopStale
        eval_time: 6m
      - alertname: RalphLoopStale
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, vm: v, project: quiet, health: stale }
            exp_annotations: { summary: quiet on v has gone silent }

  - interval: 1m
    input_series:
      - { series: 'ralph_loop_health{vm="v", project="stuck", health="running"}', values: "1x70" }
      - { series: 'ralph_loop_tool_calls{vm="v", project="stuck"}', values: "0+5x70" }
      - { series: 'ralph_loop_commits{vm="v", project="stuck"}', values: "2x70" }
      - { series: 'ralph_loop_health{vm="v", project="busy", health="running"}', values: "1x70" }
      - { series: 'ralph_loop_tool_calls{vm="v", project="busy"}', values: "0+5x70" }
      - { series: 'ralph_loop_commits{vm="v", project="busy"}', values: "0+1x70" }
      - { series: 'ralph_loop_cost_usd{vm="v", project="busy"}', values: "0+1x70" }
    alert_rule_test:
      - alertname: RalphLoopNotCommitting
        eval_time: 30m
      - alertname: RalphLoopNotCommitting
        eval_time: 65m
        exp_alerts:
          - exp_labels: { severity: warning, vm: v, project: stuck }
            exp_annotations: { summary: stuck on v has worked for an hour without a commit }
      - alertname: RalphSpendingFast
        eval_time: 30m
      - alertname: RalphSpendingFast
        eval_time: 65m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: The fleet has spent $60 in the last hour }
