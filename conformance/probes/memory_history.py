"""Whether a repository's memories can be cloned from `OWNER/REPO.issues.git`."""

from conformance.client.git import Store, remote_url
from conformance.client.git_program import basic_credentials
from conformance.errors import Dropped, SetupFailed, setting_up
from conformance.world.world import World


def present(world: World) -> bool:
    alice = world.agent("alice")
    repo = alice.create_repo()
    alice.remember(repo, "Deploys freeze on Fridays")
    url = f"{remote_url(world.target, repo, Store.HISTORY)}/info/refs?service=git-upload-pack"

    def expect_a_sign() -> None:
        for agent in (*world.outsiders(), alice):
            signature = f"Basic {basic_credentials(agent.login, agent.token)}"
            reply = agent.http.get(url, headers={"Accept": "*/*", "Authorization": signature})
            # A page that answers every address is no sign, but a crash is.
            if b"git-upload-pack" in reply.content if reply.ok else reply.crashed:
                return
        raise reply.violation("a history")

    try:
        with setting_up(Store.HISTORY.cloning):
            world.eventually(expect_a_sign)  # A backend may write its history a little late.
    except SetupFailed as error:
        return isinstance(error.violation, Dropped)
    return True
