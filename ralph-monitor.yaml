# What `ralph monitor` follows. Every setting is in docs/monitor.md.
# After adding a VM, run `ralph monitor --check`.

server:
  port: 4020

vms:
  # This machine's /tmp/ralph, where `ralph run` writes its log.
  - name: local
    local: true

  # - name: vm-01
  #   host: vm-01.example.com # or an alias from ~/.ssh/config
  #   user: dev
  #   key: ~/.ssh/id_ed25519 # leave it out to use ssh-agent

  # - name: vm-02
  #   host: vm-02.example.com
  #   port: 2222
  #   proxyJump: bastion.example.com
  #   watchDir: ~/logs
