description: Repositories.

paths:
  /user/repos:
    get:
      id: repos/list-for-authenticated-user
      paged: true
      query:
        <<: &order {sort: created|updated|pushed|full_name, direction: Direction}
        type: all|owner|public|private|member
        visibility: all|public|private
        affiliation: owner|collaborator|organization_member
      200: [Repository]
    post:
      id: repos/create-for-authenticated-user
      body: &draft
        <<: &settings
          description: Line
          homepage: Line
          private: Private
          visibility: Visibility
          has_issues: boolean
          has_wiki: boolean
        name!: RepoName
        auto_init: boolean
      example: &example {name: memory, private: true}
      x-creates: {path: "/repos/{owner}/{repo}", key: name}
      201: Repository
  /orgs/{org}/repos:
    get:
      id: repos/list-for-org
      anonymous: true
      paged: true
      query: {<<: *order, type: all|public|private|forks|sources|member}
      200: [Repository]
    post: {id: repos/create-in-org, body: *draft, example: *example, 201: Repository}
  /users/{username}/repos:
    get: {id: repos/list-for-user, anonymous: true, paged: true, query: *order, 200: [Repository]}
  /repositories/{repository_id}:
    get: {id: repos/get-by-id, anonymous: true, 200: Repository}
  /repos/{owner}/{repo}:
    get: {id: repos/get, 200: Repository}
    patch:
      id: repos/update
      body: {<<: *settings, name: RepoName, default_branch: BaseBranch}
      example: {description: What the team has learned}
      200: Repository
    delete: {id: repos/delete, 204: }
  /repos/{owner}/{repo}/transfer:
    post:
      id: repos/transfer
      body: {new_owner!: Login, new_name: RepoName, new_repo_name: RepoName}
      example: {new_owner: acme}
      202: Repository

inputs:
  RepoName: {is: string, pattern: "^[A-Za-z0-9._-]{1,100}$"}
  Private: {is: boolean, description: Whether only those with a grant can see the repository.}
  Visibility: {is: public|private, description: Another way to give `private`.}

replies:
  Repository:
    id!: integer
    full_name!: string
    name!: string
    private!: boolean
    owner: User
    description: string
    default_branch: string
    permissions: Permissions
    role_name: string
    created_at: string
    updated_at: string
    url: string
