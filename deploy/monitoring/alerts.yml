# Prometheus rules. A fault of the cache only slows starts, so none of them needs to wake anyone.
groups:
  - name: preheat
    rules:
      - alert: PreheatDown
        expr: up == 0 and on (job, instance) last_over_time(preheat_disk_cap_bytes[1d])
        for: 5m
        annotations:
          summary: "{{ $labels.instance }} does not answer"
      - alert: PreheatBucketDown
        expr: preheat_bucket_up == 0
        for: 5m
        annotations:
          summary: "{{ $labels.instance }} cannot use its bucket, and takes no writes"
      - alert: PreheatOutOfRoom
        expr: increase(preheat_refusals_total{reason="no_space"}[15m]) > 0
        annotations:
          summary: Writes do not fit the disk, the cap or a quota. Delete old tags, or raise it
      - alert: PreheatOverloaded
        expr: rate(preheat_refusals_total{reason=~"unavailable|too_many_connections"}[5m]) > 1
        for: 10m
        annotations:
          summary: "{{ $labels.instance }} is turning calls away"
      - alert: PreheatDamage
        expr: increase(preheat_damaged_total[1h]) > 0
        annotations:
          summary: "{{ $labels.instance }} has found damaged data on its disk or in the bucket"
      - alert: PreheatHitRateLow
        expr: >
          sum(increase(preheat_lookups_total{kind="program", result="hit"}[1h]))
          / (sum(increase(preheat_lookups_total{kind="program"}[1h])) > 100) < 0.5
        for: 1h
        annotations:
          summary: Most programs that are asked for are missing. Run `preheat why` on a client
