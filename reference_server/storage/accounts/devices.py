"""Device codes. Like tokens, they are stored hashed."""

from reference_server.domain.accounts import Account, Device
from reference_server.domain.times import Timestamp
from reference_server.storage.accounts.tokens import digest
from reference_server.storage.sql import Queries

_SELECT = "SELECT id, state, user_id, expires_at FROM device_codes WHERE "


class Devices(Queries):
    table = "device_codes"

    def add(self, secret: str, **fields: str) -> None:
        self.insert("device_codes", digest=digest(secret), state="pending", **fields)

    def holding(self, secret: str) -> Device | None:
        return self.one(Device, _SELECT + "digest = ?", (digest(secret),))

    def showing(self, user_code: str) -> Device | None:
        return self.one(Device, _SELECT + "user_code = ?", (user_code,))

    def withdraw_approvals(self, user: Account) -> None:
        self.execute("UPDATE device_codes SET state = 'rejected' WHERE user_id = ?", (user.id,))

    def spend(self, device: Device) -> None:
        """Its secret stops working. The decision is kept until it expires."""
        self.execute("UPDATE device_codes SET digest = randomblob(32) WHERE id = ?", (device.id,))

    def forget_expired(self, before: Timestamp) -> None:
        self.execute("DELETE FROM device_codes WHERE expires_at < ?", (before,))
