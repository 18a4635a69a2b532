"""The engine that crosses operations with standings. The package above explains its use."""

from conformance.checks.access.matrix.judging import expect_allowed, expect_refused
from conformance.checks.access.matrix.operations import Answer, Change, Family, Look
from conformance.checks.access.matrix.rest import call, listing, view
from conformance.checks.access.matrix.scenes import (
    GRANTED,
    OUTSIDERS,
    PUBLIC,
    REVOKED,
    Scene,
    across,
)
from conformance.checks.access.matrix.stage import Stage

__all__ = [
    "GRANTED",
    "OUTSIDERS",
    "PUBLIC",
    "REVOKED",
    "Answer",
    "Change",
    "Family",
    "Look",
    "Scene",
    "Stage",
    "across",
    "call",
    "expect_allowed",
    "expect_refused",
    "listing",
    "view",
]
