description: Presence, typing and read state.

paths:
  /presence/heartbeat:
    post:
      <<: &presence {under: extension, x-capability: presence}
      id: presence/heartbeat
      body: {issue_id!: IssueId}
      example: {issue_id: 7}
      200: {status: string}
  /issues/{issue_id}/presence:
    get: {<<: *presence, id: presence/list, 200: {presence: [Presence]}}
  /users/{account_id}/last-seen:
    get:
      <<: *presence
      id: presence/get-last-seen
      200: {user_id: integer, last_seen_at: string, last_seen_issue_id: integer}
  /user/presence/privacy:
    get: {<<: *presence, id: presence/get-privacy, 200: &privacy {hide_presence!: boolean}}
    put: {<<: *presence, id: presence/set-privacy, body: {hide!: boolean}, 200: *privacy}
  /issues/{issue_id}/typing:
    get: {<<: *presence, id: presence/watch-typing, 200: text/event-stream}
    post: {<<: *presence, id: presence/signal-typing, body: {typing: boolean}, 204: }
  /repos/{owner}/{repo}/issues/{issue_number}/read:
    post:
      <<: &read {under: extension, x-capability: read-state}
      id: read-state/mark
      body: {last_read_comment_id: CommentId}
      200: ReadMark
  /repos/{owner}/{repo}/issues/{issue_number}/read-state:
    get: {<<: *read, id: read-state/get, anonymous: false, 200: ReadMark}
  /repos/{owner}/{repo}/issues/{issue_number}/unread-count:
    get: {<<: *read, id: read-state/count-unread, anonymous: false, 200: {unread_count!: integer}}
  /repos/{owner}/{repo}/issues/{issue_number}/participants/read-state:
    get: {<<: *read, id: read-state/list, 200: [ReadMark]}

inputs:
  IssueId: {is: integer, description: "An issue's id, not its number."}

replies:
  Presence: {user_id!: integer, status!: string, last_heartbeat!: string}
  ReadMark: {user_id!: integer, last_read_comment_id: integer, updated_at: string}
