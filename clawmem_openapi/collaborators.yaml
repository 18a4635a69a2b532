description: Direct grants on a repository, and invitations to them.

paths:
  /repos/{owner}/{repo}/collaborators:
    get:
      id: repos/list-collaborators
      anonymous: false
      paged: true
      query: {affiliation: all|direct|outside, permission: Permission}
      200: [{login!: string, role_name: string, permissions: Permissions}]
  /repos/{owner}/{repo}/collaborators/{username}:
    get: {id: repos/check-collaborator, anonymous: false, 204: }
    put: {id: repos/add-collaborator, body: {permission: Permission}, 201: RepoInvitation, 204: }
    delete: {id: repos/remove-collaborator, 204: }
  /repos/{owner}/{repo}/collaborators/{username}/permission:
    get:
      id: repos/get-collaborator-permission-level
      anonymous: false
      200: {permission!: string, role_name: string, user: User}
  /repos/{owner}/{repo}/assignees:
    get: {id: issues/list-assignees, paged: true, 200: [User]}
  /repos/{owner}/{repo}/assignees/{assignee}:
    get: {id: issues/check-user-can-be-assigned, 204: }
  /repos/{owner}/{repo}/invitations:
    get: {id: repos/list-invitations, anonymous: false, paged: true, 200: [RepoInvitation]}
  /repos/{owner}/{repo}/invitations/{invitation_id}:
    patch: {id: repos/update-invitation, body: {permissions: Permission}, 200: RepoInvitation}
    delete: {id: repos/delete-invitation, 204: }
  /user/repository_invitations:
    get: {id: repos/list-invitations-for-authenticated-user, paged: true, 200: [RepoInvitation]}
  /user/repository_invitations/{invitation_id}:
    patch: {id: repos/accept-invitation-for-authenticated-user, 204: }
    delete: {id: repos/decline-invitation-for-authenticated-user, 204: }

replies:
  RepoInvitation:
    id!: integer
    permissions: string
    invitee: User
    inviter: User
    repository: {full_name!: string}
