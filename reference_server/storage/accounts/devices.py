"""Device codes. Like tokens, they are stored hashed."""

from reference_server.domain.accounts.accounts import Account
from reference_server.domain.accounts.devices import Decision, Device
from reference_server.domain.times import Timestamp
from reference_server.storage.accounts.tokens import digest
from reference_server.storage.sql import Queries

_SELECT = "SELECT id, state, user_id, expires_at FROM device_codes WHERE "


class Devices(Queries):
    def add(self, secret: str, user_code: str, expires_at: Timestamp) -> None:
        self.insert(
            "device_codes",
            digest=digest(secret),
            user_code=user_code,
            state="pending",
            expires_at=expires_at,
        )

    def holding(self, secret: str) -> Device | None:
        row = self.row(_SELECT + "digest = ?", (digest(secret),))
        return Device(**row) if row else None

    def showing(self, user_code: str) -> Device | None:
        row = self.row(_SELECT + "user_code = ?", (user_code,))
        return Device(**row) if row else None

    def decide(self, device: Device, decision: Decision, user: Account) -> None:
        self.update("device_codes", device.id, state=decision, user_id=user.id)

    def withdraw_approvals(self, user: Account) -> None:
        self.execute("UPDATE device_codes SET state = 'rejected' WHERE user_id = ?", (user.id,))

    def spend(self, device: Device) -> None:
        """Its secret stops working. The decision is kept until it expires."""
        self.execute("UPDATE device_codes SET digest = randomblob(32) WHERE id = ?", (device.id,))

    def forget_expired(self, before: Timestamp) -> None:
        self.execute("DELETE FROM device_codes WHERE expires_at < ?", (before,))
