description: Issues, which hold memories and conversations, with their events and milestones.

paths:
  /repos/{owner}/{repo}/issues:
    get:
      id: issues/list-for-repo
      paged: true
      query:
        <<: &filters
          state: StateFilter
          labels: Line
          since: Time
          sort: created|updated|comments
          direction: Direction
        creator: Login
        assignee: Login
        mentioned: Login
        milestone: MilestoneNumber
      200: [Issue]
    post:
      id: issues/create
      body:
        <<: &fields
          body: Text|null
          labels: [Labelling]
          assignees: [Login]
          milestone: MilestoneNumber|null
          state: State
          state_reason: completed|not_planned|duplicate|reopened|null
        title!: Line
      example: {title: Deploys freeze on Fridays, body: "type: memory"}
      x-creates: {path: "/repos/{owner}/{repo}/issues/{issue_number}", key: number}
      201: Issue
  /issues:
    get: &own
      id: issues/list
      paged: true
      query: {<<: *filters, filter: assigned|created|mentioned|subscribed|repos|all}
      200: [Issue]
  /user/issues:
    get: {<<: *own, id: issues/list-for-authenticated-user}
  /orgs/{org}/issues:
    get: {<<: *own, id: issues/list-for-org}
  /repos/{owner}/{repo}/issues/{issue_number}:
    get: {id: issues/get, 200: Issue}
    patch:
      id: issues/update
      body: {<<: *fields, title: Line, locked: boolean}
      example: {state: closed}
      200: Issue
  /repos/{owner}/{repo}/issues/{issue_number}/assignees:
    post:
      <<: &assignees {body: {assignees!: [Login]}, example: {assignees: [alice]}}
      id: issues/add-assignees
      201: Issue
    delete: {<<: *assignees, id: issues/remove-assignees, 200: Issue}
  /repos/{owner}/{repo}/issues/{issue_number}/lock:
    put: {id: issues/lock, body: {lock_reason: off-topic|too heated|resolved|spam}, 204: }
    delete: {id: issues/unlock, 204: }
  /repos/{owner}/{repo}/issues/{issue_number}/timeline:
    get: {id: issues/list-events-for-timeline, paged: true, 200: [Event]}
  /repos/{owner}/{repo}/issues/{issue_number}/events:
    get: {id: issues/list-events, paged: true, 200: [Event]}
  /repos/{owner}/{repo}/issues/events:
    get: {id: issues/list-events-for-repo, paged: true, 200: [Event]}
  /repos/{owner}/{repo}/issues/events/{event_id}:
    get: {id: issues/get-event, 200: Event}
  /repos/{owner}/{repo}/milestones:
    get:
      id: issues/list-milestones
      paged: true
      query: {state: StateFilter, sort: due_on|completeness, direction: Direction}
      200: [Milestone]
    post:
      id: issues/create-milestone
      body: {<<: &plan {description: Text, state: State, due_on: Time}, title!: MilestoneTitle}
      example: {title: Launch}
      x-creates: {path: "/repos/{owner}/{repo}/milestones/{milestone_number}", key: number}
      201: Milestone
  /repos/{owner}/{repo}/milestones/{milestone_number}:
    get: {id: issues/get-milestone, 200: Milestone}
    patch:
      id: issues/update-milestone
      body: {<<: *plan, title: MilestoneTitle}
      example: {state: closed}
      200: Milestone
    delete: {id: issues/delete-milestone, 204: }

inputs:
  MilestoneNumber: integer
  MilestoneTitle: Line

replies:
  Issue:
    id!: integer
    number!: integer
    title!: string
    state!: string
    body: string
    state_reason: string
    labels: [{name!: string}]
    user: User
    assignees: [User]
    milestone: Milestone
    locked: boolean
    comments: integer
    created_at: string
    updated_at: string
    closed_at: string
    url: string
    repository_url: {is: string, description: '`gh search issues` needs it in each hit.'}
    pull_request: {is: object, description: Present only if the issue is a pull request.}
  Event:
    event: string
    actor: User
    created_at: string
    source: {issue: {number: integer, title: string}}
  Milestone: {number!: integer, title!: string, state: string, description: string, due_on: string}
