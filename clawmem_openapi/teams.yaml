description: Teams, their members and their grants.

paths:
  /orgs/{org}/teams:
    get: {id: teams/list, paged: true, 200: [Team]}
    post:
      id: teams/create
      body: {<<: &about {description: Line, privacy: closed|secret}, name!: TeamName}
      example: {name: reviewers, privacy: closed}
      x-creates: {path: "/orgs/{org}/teams/{team_slug}", key: slug}
      201: Team
  /user/teams:
    get: {id: teams/list-for-authenticated-user, paged: true, 200: [Team]}
  /repos/{owner}/{repo}/teams:
    get: {id: repos/list-teams, anonymous: false, paged: true, 200: [Team]}
  /orgs/{org}/teams/{team_slug}:
    get: {id: teams/get-by-name, 200: Team}
    patch: {id: teams/update-in-org, body: {<<: *about, name: TeamName}, 200: Team, 201: Team}
    delete: {id: teams/delete-in-org, 204: }
  /orgs/{org}/teams/{team_slug}/members:
    get: {id: teams/list-members-in-org, paged: true, query: {role: all|member|maintainer}, 200: [User]}
  /orgs/{org}/teams/{team_slug}/memberships/{username}:
    get: {id: teams/get-membership-for-user-in-org, 200: TeamMembership}
    put:
      id: teams/add-or-update-membership-for-user-in-org
      body: {role: member|maintainer}
      200: TeamMembership
    delete: {id: teams/remove-membership-for-user-in-org, 204: }
  /orgs/{org}/teams/{team_slug}/repos:
    get: {id: teams/list-repos-in-org, paged: true, 200: [Repository]}
  /orgs/{org}/teams/{team_slug}/repos/{owner}/{repo}:
    get: {id: teams/check-permissions-for-repo-in-org, 200: Repository, 204: }
    put: {id: teams/add-or-update-repo-permissions-in-org, body: {permission: Permission}, 204: }
    delete: {id: teams/remove-repo-in-org, 204: }

inputs:
  TeamName: Line
  TeamId: integer

replies:
  Team: {slug!: string, name!: string, id: integer, description: string, privacy: string}
  TeamMembership: {state!: string, role: string}
