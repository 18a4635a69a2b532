"""Whether a repository's memories can be cloned from `OWNER/REPO.issues.git`."""

from conformance.client.git import Git, Store
from conformance.world.world import World


def present(world: World) -> bool:
    alice = world.agent("alice")
    repo = alice.create_repo()
    alice.remember(repo, "Deploys freeze on Fridays")
    return Git(world, alice).try_ls_remote(repo, Store.HISTORY).ok
