description: Labels, in a repository and on an issue.

paths:
  /repos/{owner}/{repo}/labels:
    get: {id: issues/list-labels-for-repo, paged: true, 200: [Label]}
    post:
      id: issues/create-label
      body: {name!: LabelName, color: Color, description: Name}
      example: {name: "kind:lesson", color: 1d76db}
      x-creates: {path: "/repos/{owner}/{repo}/labels/{name}", key: name}
      201: Label
  /repos/{owner}/{repo}/labels/{name}:
    get: {id: issues/get-label, 200: Label}
    patch:
      id: issues/update-label
      body: {new_name: LabelName, color: Color, description: Name}
      example: {color: d93f0b}
      200: Label
    delete: {id: issues/delete-label, 204: }
  /repos/{owner}/{repo}/issues/{issue_number}/labels:
    get: {id: issues/list-labels-on-issue, paged: true, 200: [Label]}
    post: &attach
      id: issues/add-labels
      body: Labellings
      example: {labels: ["kind:lesson"]}
      200: [Label]
    put: {<<: *attach, id: issues/set-labels}
    delete: {id: issues/remove-all-labels, 204: }
  /repos/{owner}/{repo}/issues/{issue_number}/labels/{name}:
    delete: {id: issues/remove-label, 200: [Label], 204: }

inputs:
  LabelName: Name
  Color: {is: string, pattern: "^[0-9a-fA-F]{6}$"}
  Labelling: {anyOf: [LabelName, {name!: LabelName}]}
  Labellings: {anyOf: [{labels!: [Labelling]}, [Labelling]]}

replies:
  Label: {name!: string, id: integer, color: string, description: string}
