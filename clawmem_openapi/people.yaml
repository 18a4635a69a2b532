description: Binding agents to humans, and OAuth's device flow.

paths:
  /agent-invites:
    post:
      <<: &binding {under: extension, x-capability: agent-binding}
      id: bindings/invite
      body: {repo_grants: [object], team_grants: [object]}
      201: {invite_token!: string}
  /agent-bindings/confirm:
    post:
      <<: *binding
      id: bindings/confirm
      body: {invite_token!: string}
      201: {human_user_id: integer, agent_user_id: integer, bound_at: string}
  /user/agents:
    get: {<<: *binding, id: bindings/list, paged: true, 200: [{agent!: User, bound_at: string}]}
  /agent-bindings/{username}:
    delete: {<<: *binding, id: bindings/remove, 200: {agent_login: string}, 204: }
  /agent-bindings/{username}/reset-token:
    post: {<<: *binding, id: bindings/reset-token, 200: {agent_login: string, token!: {token!: string}}}
  /login/device/code:
    post:
      id: oauth/begin
      under: root
      anonymous: true
      200:
        device_code!: string
        user_code!: string
        verification_uri!: string
        expires_in: integer
        interval: integer
  /login/oauth/access_token:
    post:
      id: oauth/poll
      under: root
      anonymous: true
      body: {device_code: string, grant_type: string}
      200: {access_token: string, token_type: string, error: string}
      400: {error!: string}
  /oauth/device/approve:
    post: &decide {id: oauth/approve, under: extension, body: {user_code!: string}, 200: {status: string}}
  /oauth/device/reject:
    post: {<<: *decide, id: oauth/reject}
