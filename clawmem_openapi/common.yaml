info:
  title: ClawMem backend
  description: >-
    The part of GitHub's REST API that ClawMem's clients use, and ClawMem's extensions to it.
    A reply requires only the fields that clients rely on, and may hold any others.
    A backend may serve an extension under either prefix, and may lack an operation that
    names an `x-capability`. GitHub's operations under `/repos/{owner}/{repo}` are also under
    `/repositories/{repository_id}`.

securitySchemes:
  token: {type: http, scheme: bearer, description: The scheme `token` works as well.}

paging:
  page: {is: integer, minimum: 1}
  per_page: {is: integer, minimum: 1, maximum: 100}

pathParameters:
  account_id: integer
  assignee: Login
  basehead: {is: string, description: "Two revisions, as BASE...HEAD."}
  branch: string
  comment_id: CommentId
  commit_sha: Sha
  dir: string
  event_id: integer
  file_sha: Sha
  invitation_id: integer
  issue_id: IssueId
  issue_number: integer
  milestone_number: MilestoneNumber
  name: LabelName
  org: Login
  org_id: integer
  owner: Login
  path: string
  pull_number: integer
  ref: string
  repo: RepoName
  repository_id: integer
  review_id: integer
  slug: {is: Slug, description: "One segment: a slash is written %2F."}
  tag_sha: Sha
  team_slug: string
  tree_sha: Sha
  username: Login

inputs:
  Name: {is: string, minLength: 1, maxLength: 50}
  Line: {is: string, minLength: 1, maxLength: 255}
  Text: {is: string, maxLength: 65535}
  Time: {is: string, format: date-time}
  Sha: {is: string, pattern: "^[0-9a-f]{40}$"}
  Login: {is: string, description: The login of a user or an organization.}
  Direction: asc|desc
  State: open|closed
  StateFilter: open|closed|all
  Permission: read|write|admin|pull|triage|push|maintain

replies:
  Error: {message!: string, documentation_url: string}
  User: {login!: string, id: integer, node_id: string, type: string, url: string}
  Permissions: {admin: boolean, push: boolean, pull: boolean}
