description: The wiki, which holds what is known now.

paths:
  /repos/{owner}/{repo}/wiki/pages:
    get:
      id: wiki/list-pages
      under: extension
      paged: true
      query: &filters {path: Slug, recursive: boolean, labels: Line, exclude_labels: Line}
      200: [Page]
  /repos/{owner}/{repo}/wiki/tree:
    get: {id: wiki/get-tree, under: extension, query: {path: Slug, ref: Revision}, 200: [TreeEntry]}
  /repos/{owner}/{repo}/wiki/catalog:
    get:
      id: wiki/get-catalog
      under: extension
      query: {<<: *filters, include: tree|pages|labels}
      200: {tree: [TreeEntry], pages: [Page], labels: [string], total_count: integer}
  /repos/{owner}/{repo}/wiki/search:
    get:
      id: wiki/search
      under: extension
      query: {<<: *filters, q: Line, limit: integer, offset: {is: integer, minimum: 0}}
      200: {results: [{slug!: string, title: string, score: number, snippet: string}], method: string}
  /repos/{owner}/{repo}/wiki/pages/batch:
    post:
      id: wiki/get-batch
      under: extension
      body:
        slugs!: {is: [Slug], minItems: 1, maxItems: 50}
        include: [body|labels|backlinks|backlink_count]
        body_limit: {is: integer, minimum: 0, maximum: 100000}
        ref: Revision
      example: {slugs: [home]}
      200: {items: [Page], missing: [string]}
  /repos/{owner}/{repo}/wiki/move:
    post:
      id: wiki/move-prefix
      under: extension
      body: {from!: Prefix, to!: Slug, if_match: PageShas, message: Line}
      example: {from: ops, to: runbooks, if_match: {ops/rota: &sha e965047ad7c57865823c7d992b1d046ea66edf78}}
      200: {moved: [{from!: string, to!: string}], rewrites: [Page], commit: string}
  /repos/{owner}/{repo}/wiki/pages/{slug}:
    get: {id: wiki/get-page, under: extension, query: {ref: Revision}, 200: Page}
    put:
      id: wiki/put-page
      under: extension
      body: {body!: Text, message: Line, sha: PageSha}
      example: {body: "See [[rota]]."}
      x-creates: {path: "/repos/{owner}/{repo}/wiki/pages/{slug}", key: slug}
      200: Page
      201: Page
    delete: {id: wiki/delete-page, under: extension, body: {message: Line}, 204: }
  /repos/{owner}/{repo}/wiki/pages/{slug}/history:
    get:
      id: wiki/list-revisions
      under: extension
      paged: true
      200: [{sha!: string, message: string, author: User, date: string, body_size: integer}]
  /repos/{owner}/{repo}/wiki/pages/{slug}/backlinks:
    get: {id: wiki/list-backlinks, under: extension, 200: [{slug!: string, snippet: string}]}
  /repos/{owner}/{repo}/wiki/pages/{slug}/move:
    post:
      id: wiki/move-page
      under: extension
      body: {new_slug!: Slug, if_match!: PageSha, message: Line}
      example: {new_slug: team/rota, if_match: *sha}
      200: {moved: Page, rewrites: [Page]}
  /repos/{owner}/{repo}/wiki/pages/{slug}/labels:
    get: {id: wiki/list-labels, under: extension, 200: [Label]}
    post: &attach
      id: wiki/add-labels
      under: extension
      body: Labellings
      example: {labels: ["kind:lesson"]}
      200: [Label]
    put: {<<: *attach, id: wiki/set-labels}
    delete: {id: wiki/remove-all-labels, under: extension, 204: }
  /repos/{owner}/{repo}/wiki/pages/{slug}/labels/{name}:
    delete: {id: wiki/remove-label, under: extension, 200: [Label]}

inputs:
  Slug: {is: string, pattern: "^[a-z0-9][a-z0-9-]{0,39}(/[a-z0-9][a-z0-9-]{0,39}){0,5}$"}
  Prefix: {is: Slug, description: A page or a folder of pages.}
  Revision: {is: Sha, description: A commit of the wiki.}
  PageSha: {is: Sha, description: The blob of the page as last read.}
  PageShas: {is: object, description: "The blob of each page that moves, by slug."}

replies:
  Page:
    slug!: string
    sha!: string
    title: string
    body: string
    body_truncated: {is: boolean, description: 'In a batch, whether `body_limit` cut the body.'}
    labels: [Label]
    updated_at: string
  TreeEntry: {path!: string, kind!: string, name: string, sha: string}
