# Example alert rules, for a scrape job named hotelierkit. Every server reports the same figures
# about the database, hence the max.
groups:
  - name: hotelierkit
    rules:
      - alert: NoServerIsUp
        expr: absent(up{job="hotelierkit"} == 1)
        for: 1m
        labels: { severity: page }
        annotations:
          summary: No server answers. Guests' messages are waiting in their browsers.

      - alert: DatabaseIsAway
        expr: min(hotelierkit_database_up) == 0
        for: 1m
        labels: { severity: page }
        annotations:
          summary: A server cannot reach PostgreSQL, so it stores nothing.

      - alert: IntakeIsFailing
        expr: sum(increase(hotelierkit_intake_requests_total{outcome=~"unavailable|internal"}[5m])) > 5
        for: 2m
        labels: { severity: page }
        annotations:
          summary: Guests are being told to try again. Look for level ERROR in the log.

      - alert: AlertsAreLate
        expr: max(hotelierkit_oldest_waiting_alert_seconds) > 300
        for: 1m
        labels: { severity: page }
        annotations:
          summary: A hotel has waited over five minutes for an alert. See /staff/health.

      - alert: AlertsWereMissed
        expr: max(hotelierkit_alerts_missed) > 0
        for: 1h
        labels: { severity: ticket }
        annotations:
          summary: Some alerts failed or bounced and have not been resent. See /staff/health.

      - alert: HotelIsFlooded
        expr: max(hotelierkit_hotels_past_budget) > 0
        for: 1m
        labels: { severity: ticket }
        annotations:
          summary: A hotel is past its daily budget, so some senders are told to retry and it gets digests. See /staff/health.

      - alert: MessagesAreLate
        expr: max(hotelierkit_oldest_waiting_message_seconds) > 900
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: A hotel's message to a guest has waited over 15 minutes for the relay. See /staff/health.

      - alert: IntakeIsSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(hotelierkit_intake_duration_seconds_bucket[10m]))) > 1
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: One guest in a hundred waits over a second for a receipt.

      - alert: QueueIsPilingUp
        expr: max by (queue) (hotelierkit_queue_jobs) > 1000
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: The {{ $labels.queue }} queue holds {{ $value }} jobs.

      - alert: StandbyIsSilent
        expr: time() - max(hotelierkit_standby_last_call_timestamp_seconds) > 300
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: The standby has stopped calling, so it may not be there for the next outage. See its log.

      - alert: StandbyCannotDeliver
        expr: max(hotelierkit_standby_oldest_waiting_seconds) > 600 or max(hotelierkit_standby_copies{state="refused"}) > 0
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: The standby holds enquiries that the primary has not taken. Run hotelierkit standby list there.
