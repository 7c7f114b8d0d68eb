"""Giving money back."""

from dataclasses import dataclass, field


@dataclass
class Charge:
    cents: int
    refunds: dict[str, int] = field(default_factory=dict)


def issue_refund(charge: Charge, cents: int, idempotency_key: str) -> int:
    if idempotency_key not in charge.refunds:
        if not 0 < cents <= charge.cents - sum(charge.refunds.values()):
            raise ValueError("a refund must be positive and within what is left of the charge")
        charge.refunds[idempotency_key] = cents
    return charge.refunds[idempotency_key]
