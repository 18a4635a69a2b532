description: Organizations, their members and invitations.

paths:
  /user/orgs:
    get: {id: orgs/list-for-authenticated-user, under: extension, paged: true, 200: [Organization]}
    post:
      id: orgs/create
      under: extension
      body:
        <<: &profile {name: Line, description: Line, default_repository_permission: none|read|write|admin}
        login!: Login
      example: {login: acme}
      201: Organization
  /users/{username}/orgs:
    get: {id: orgs/list-for-user, anonymous: true, paged: true, 200: [Organization]}
  /organizations/{org_id}:
    get: {id: orgs/get-by-id, anonymous: true, 200: Organization}
  /orgs/{org}:
    get: {id: orgs/get, anonymous: true, 200: Organization}
    patch: {id: orgs/update, body: *profile, 200: Organization}
  /orgs/{org}/members:
    get:
      id: orgs/list-members
      anonymous: true
      paged: true
      query: {role: all|admin|member}
      200: [User]
  /orgs/{org}/members/{username}:
    get: {id: orgs/check-membership-for-user, anonymous: true, 204: , 302: }
    delete: {id: orgs/remove-member, 204: }
  /orgs/{org}/memberships/{username}:
    get: {id: orgs/get-membership-for-user, 200: Membership}
    put: {id: orgs/set-membership-for-user, body: {role: OrgRole}, 200: Membership}
    delete: {id: orgs/remove-membership-for-user, 204: }
  /user/memberships/orgs:
    get:
      id: orgs/list-memberships-for-authenticated-user
      paged: true
      query: {state: active|pending}
      200: [Membership]
  /user/memberships/orgs/{org}:
    get: {id: orgs/get-membership-for-authenticated-user, 200: Membership}
    patch:
      id: orgs/update-membership-for-authenticated-user
      body: {state!: active}
      example: {state: active}
      200: Membership
      202:
  /orgs/{org}/outside_collaborators:
    get: {id: orgs/list-outside-collaborators, paged: true, 200: [User]}
  /orgs/{org}/outside_collaborators/{username}:
    delete: {id: orgs/remove-outside-collaborator, 204: }
  /orgs/{org}/invitations:
    get: {id: orgs/list-pending-invitations, paged: true, 200: [OrgInvitation]}
    post:
      id: orgs/create-invitation
      body:
        invitee_login: Login
        invitee_id: AccountId
        role: OrgRole
        team_ids: [TeamId]
        expires_in_days: {is: integer, minimum: 1, maximum: 3650}
      example: {invitee_login: erin}
      201: OrgInvitation
  /orgs/{org}/invitations/{invitation_id}:
    delete: {id: orgs/cancel-invitation, 204: }
  /orgs/{org}/invitations/{invitation_id}/teams:
    get: {id: orgs/list-invitation-teams, paged: true, 200: [Team]}
  /user/organization_invitations:
    get: {id: orgs/list-own-invitations, under: extension, paged: true, 200: [OrgInvitation]}
  /user/organization_invitations/{invitation_id}:
    patch: {id: orgs/accept-invitation, under: extension, 204: }
    delete: {id: orgs/decline-invitation, under: extension, 204: }

inputs:
  AccountId: integer
  OrgRole: member|admin|direct_member|owner

replies:
  Organization:
    login!: string
    id: integer
    node_id: string
    name: string
    default_repository_permission: string
  Membership: {state!: string, role!: string, user: User, organization: Organization}
  OrgInvitation: {id!: integer, role: string, login: string, invitee: User, organization: Organization}
