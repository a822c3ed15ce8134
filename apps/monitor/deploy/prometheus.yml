# Prometheus for any number of monitors: list each one as a target.
global:
  scrape_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: ralph-monitor
    static_configs:
      - targets: ["127.0.0.1:4020"]
