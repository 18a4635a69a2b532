description: Search, by which memories are recalled.

paths:
  /search/issues:
    get:
      id: search/issues-and-pull-requests
      anonymous: true
      paged: true
      query: {q!: Query, sort: created|updated|comments, order: Direction, debug: boolean}
      200: {items!: [Issue], total_count: integer, incomplete_results: boolean}
  /search/repositories:
    get:
      id: search/repos
      anonymous: true
      paged: true
      query: {q!: Query, sort: stars|forks|help-wanted-issues|updated, order: Direction}
      200: {items!: [Repository], total_count: integer, incomplete_results: boolean}

inputs:
  Query: {is: string, minLength: 1, description: "Any text, then qualifiers such as repo:OWNER/NAME."}
