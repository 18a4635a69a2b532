"""Which human each agent belongs to, and the invites that lead there."""

from reference_server.domain.accounts import Account, AgentInvite, Binding
from reference_server.domain.paging import Paged, Window
from reference_server.domain.times import Timestamp, now
from reference_server.storage.accounts.tokens import digest
from reference_server.storage.sql import Queries, account


class Bindings(Queries):
    def add_invite(self, human: Account, secret: str, expires_at: Timestamp) -> None:
        self.execute("DELETE FROM agent_invites WHERE expires_at <= ?", (now(),))
        self.insert(
            "agent_invites", digest=digest(secret), human_id=human.id, expires_at=expires_at
        )

    def invite(self, secret: str) -> AgentInvite | None:
        sql = """SELECT id, human_id, used AS "used [bool]" FROM agent_invites
            WHERE digest = ? AND expires_at > ?"""
        return self.one(AgentInvite, sql, (digest(secret), now()))

    def bind(self, agent: Account, invite: AgentInvite) -> Binding:
        at = now()
        self.update("agent_invites", invite.id, used=True)
        self.insert("bindings", agent_id=agent.id, human_id=invite.human_id, bound_at=at)
        return Binding(invite.human_id, at, agent)

    def unbind(self, agent: Account) -> None:
        self.delete_where("bindings", agent_id=agent.id)

    def human_of(self, agent: Account) -> Account | None:
        return self.look_up(account("human", "human_id"), "bindings", agent_id=agent.id)

    def of(self, human: Account, window: Window) -> Paged[Binding]:
        source = "bindings b WHERE b.human_id = :human"
        columns = f"b.human_id, b.bound_at, {account('agent', 'b.agent_id')}"
        return self.page(Binding, columns, source, "b.agent_id", {"human": human.id}, window)
