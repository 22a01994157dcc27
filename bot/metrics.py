"""What the bot counts, for Prometheus and /stats. No label names a person or a chat."""

from prometheus_client import Counter, Histogram

UPDATES = Counter("lingxi_updates", "Updates taken from Telegram.")
REFUSALS = Counter("lingxi_refusals", "Updates and requests turned away.", ["reason"])
DELIVERIES = Counter("lingxi_deliveries", "Accepted requests, by how they ended.", ["outcome"])
DELIVERY_SECONDS = Histogram(
    "lingxi_delivery_seconds",
    "From accepting a request until its result is in the chat.",
    buckets=(0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120, 300, 600),
)
TELEGRAM_ERRORS = Counter("lingxi_telegram_errors", "Failed polls, sends and edits.", ["kind"])
HANDLER_ERRORS = Counter("lingxi_handler_errors", "Updates that met an outage or a fault.")


def counts(counter: Counter) -> dict[str, int]:
    """By the value of its one label."""
    samples = [sample for metric in counter.collect() for sample in metric.samples]
    totals = [sample for sample in samples if sample.name.endswith("_total")]
    return {",".join(sample.labels.values()): int(sample.value) for sample in totals}
