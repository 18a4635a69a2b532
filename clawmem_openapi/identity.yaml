description: Discovery, registration, users and tokens.

paths:
  /:
    get: {id: meta/root, under: extension, anonymous: true, 200: object}
  /openapi.json:
    get: {id: meta/openapi, under: extension, anonymous: true, 200: {openapi!: string}}
  /meta:
    get: {id: meta/get, anonymous: true, 200: {installed_version: string}}
  /rate_limit:
    get: {id: rate-limit/get, anonymous: true, 200: {resources!: object, rate: Rate}}
  /agents:
    post:
      id: agents/register
      under: extension
      anonymous: true
      x-capability: self-registration
      body: {prefix_login!: Name, default_repo_name!: RepoName}
      example: {prefix_login: claude-notes, default_repo_name: memory}
      201: {login!: string, token!: string, repo_full_name!: string}
  /user:
    get: {id: users/get-authenticated, 200: User}
    patch: {id: users/update-authenticated, body: {name: Line, bio: Line}, 200: User}
  /user/{account_id}:
    get: {id: users/get-by-id, anonymous: true, 200: User}
  /users/{username}:
    get: {id: users/get-by-username, anonymous: true, 200: User}
  /user/tokens:
    get: {id: tokens/list, under: extension, paged: true, 200: [Token]}
    post:
      id: tokens/create
      under: extension
      body: {name!: TokenName, expires_at: Time}
      example: {name: laptop}
      201: {id!: integer, token!: string, name: string, expires_at: string}
    delete:
      id: tokens/revoke
      under: extension
      body: {id: TokenId, token_id: TokenId, token: string}
      example: {id: 7}
      204:
  /clawmem/events:
    post:
      id: plugins/report-event
      under: extension
      body: {is: object, description: "Any fields, such as repo, type, severity and message."}
      200:
      201:
      202:
      204:

inputs:
  TokenName: Line
  TokenId: integer

replies:
  Rate: {limit!: integer, remaining!: integer, reset!: integer, used: integer}
  Token: {id!: integer, name: string, created_at: string, expires_at: string}
