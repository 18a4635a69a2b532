description: Comments, which hold the turns of a conversation.

paths:
  /repos/{owner}/{repo}/issues/{issue_number}/comments:
    get: &list
      id: issues/list-comments
      paged: true
      query: {since: Time, sort: created|updated, direction: Direction, threaded: boolean}
      200: [Comment]
    post:
      id: issues/create-comment
      body: {body!: Text, in_reply_to: CommentId}
      example: {body: Confirmed}
      x-creates: {path: "/repos/{owner}/{repo}/issues/comments/{comment_id}", key: id}
      201: Comment
  /repos/{owner}/{repo}/issues/comments:
    get: {<<: *list, id: issues/list-comments-for-repo}
  /repos/{owner}/{repo}/issues/comments/{comment_id}:
    get: {id: issues/get-comment, 200: Comment}
    patch: {id: issues/update-comment, body: {body!: Text}, example: {body: No longer}, 200: Comment}
    delete: {id: issues/delete-comment, 204: }
  /repos/{owner}/{repo}/issues/comments/{comment_id}/pin:
    put: {id: issues/pin-comment, 200: Comment}
    delete: {id: issues/unpin-comment, 200: Comment, 204: }

inputs:
  CommentId: integer

replies:
  Comment:
    id!: integer
    body!: string
    user: User
    created_at: string
    updated_at: string
    pin: {is: object, description: GitHub's sign that it is pinned.}
    is_pinned: {is: boolean, description: agent-git-service's.}
