description: Pull requests, their merges and their reviews.

paths:
  /repos/{owner}/{repo}/pulls:
    get:
      id: pulls/list
      paged: true
      query:
        state: StateFilter
        head: HeadBranch
        base: Line
        sort: created|updated|popularity|long-running
        direction: Direction
      200: [Pull]
    post:
      id: pulls/create
      body: {title!: Line, head!: HeadBranch, base!: BaseBranch, body: Text, draft: boolean}
      example: {title: Freeze deploys on Fridays, head: draft, base: main}
      x-creates: {path: "/repos/{owner}/{repo}/pulls/{pull_number}", key: number}
      201: Pull
  /repos/{owner}/{repo}/pulls/{pull_number}:
    get: {id: pulls/get, 200: Pull}
    patch:
      id: pulls/update
      body: {title: Line, body: Text, state: State, base: BaseBranch}
      example: {state: closed}
      200: Pull
  /repos/{owner}/{repo}/pulls/{pull_number}/files:
    get: {id: pulls/list-files, paged: true, 200: [Diff]}
  /repos/{owner}/{repo}/pulls/{pull_number}/commits:
    get: {id: pulls/list-commits, paged: true, 200: [Commit]}
  /repos/{owner}/{repo}/pulls/{pull_number}/merge:
    get: {id: pulls/check-if-merged, 204: }
    put:
      id: pulls/merge
      body: {merge_method: merge|squash|rebase, sha: HeadSha, commit_title: Line, commit_message: Text}
      200: {merged: boolean, sha: string}
      405: Error
  /repos/{owner}/{repo}/pulls/{pull_number}/reviews:
    get: {id: pulls/list-reviews, paged: true, 200: [Review]}
    post:
      id: pulls/create-review
      body: {event: ReviewEvent, body: Text, commit_id: HeadSha}
      example: {event: COMMENT, body: Looks right}
      200: Review
  /repos/{owner}/{repo}/pulls/{pull_number}/reviews/{review_id}:
    get: {id: pulls/get-review, 200: Review}
  /repos/{owner}/{repo}/pulls/{pull_number}/reviews/{review_id}/events:
    post:
      id: pulls/submit-review
      body: {event!: ReviewEvent, body: Text}
      example: {event: COMMENT, body: Looks right}
      200: Review

inputs:
  HeadBranch: {is: string, description: "The branch with the changes, as BRANCH or OWNER:BRANCH."}
  HeadSha: {is: Sha, description: The last commit of the pull request.}
  ReviewEvent: COMMENT|APPROVE|REQUEST_CHANGES

replies:
  Pull:
    number!: integer
    title!: string
    state!: string
    body: string
    user: User
    labels: [{name!: string}]
    head: &end {ref: string, sha: string}
    base: *end
    draft: boolean
    merged: boolean
    mergeable: boolean
  Review: {id!: integer, state!: string, body: string, user: User}
