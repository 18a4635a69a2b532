"""Who may do what to a repository.

The `matrix` package tries every operation against every standing (anonymous, bad token, stranger,
invited, reader, writer, admin, just revoked) by every source of a grant. The modules beside it
declare operations, or check rules that are no cell of the matrix.

To add operations, write one module here and one file `spec/requirements/access-<topic>.toml`.
Give the family ids of its own, in a fresh hundred, so that a backend which lacks it fails no other:

    PAGES = Family(works="ACCESS-YYY")  # Blamed when an operation fails even for the owner.

    @PAGES.operation(Level.WRITE)
    def rewrite_a_page(stage: Stage) -> Change:  # The function's name is the operation's.
        path = write_page(stage.owner, stage.repo, stage.secret)  # Prepare a subject.
        return Change(call("PUT", path, {"body": stage.fresh_name()}), view(path, "body"))

    @pytest.mark.requirement("ACCESS-XXX")
    @across(OUTSIDERS)
    def test_outsiders_cannot_touch_pages(world: World, scene: Scene) -> None:
        expect_refused(world, scene, PAGES)

The usual four checks are `expect_refused` across OUTSIDERS, GRANTED (too low a level) and REVOKED,
and `expect_allowed` across GRANTED. Across PUBLIC, everyone stands as a reader.

- An operation returns a `Look` if it reads and a `Change` if it writes, or None where it does not
  apply. It is called afresh whenever its subject may be used up, so it must be repeatable.
- Put `stage.secret` in what you prepare, and never in what you attempt: a refusal that holds it
  is a leak.
- An attempt is any function from an `Agent` to an `Answer`. `call` makes one for REST. For a `git`
  command or a GraphQL reply, say in the `Answer` whether it was accepted or cleanly refused. The
  anonymous agent's token is empty.
- `Operation` explains the options for what valid servers differ on or may lack.
"""
