description: Files, commits and refs.

paths:
  /repos/{owner}/{repo}/contents:
    get: {id: repos/get-root-content, query: &at {ref: Line}, 200: [Content]}
  /repos/{owner}/{repo}/contents/{path}:
    get: {id: repos/get-content, query: *at, 200: {anyOf: [Content, [Content]]}, 302: }
    put:
      id: repos/create-or-update-file-contents
      body:
        <<: &change {message!: Line, branch: BaseBranch, author: Person, committer: Person}
        content!: {is: string, format: byte}
        sha: FileSha
      example: {message: Write a note, content: SGVsbG8K, sha: &sha e965047ad7c57865823c7d992b1d046ea66edf78}
      200: FileCommit
      201: FileCommit
    delete:
      id: repos/delete-file
      body: {<<: *change, sha!: FileSha}
      example: {message: Drop a note, sha: *sha}
      200: FileCommit
  /repos/{owner}/{repo}/readme:
    get: {id: repos/get-readme, query: *at, 200: Content}
  /repos/{owner}/{repo}/readme/{dir}:
    get: {id: repos/get-readme-in-directory, query: *at, 200: Content}
  /repos/{owner}/{repo}/raw/{path}:
    get: {id: repos/download-file, query: *at, 200: "*/*"}
  /repos/{owner}/{repo}/commits:
    get:
      id: repos/list-commits
      paged: true
      query: {sha: BaseBranch, path: Line, author: Login, committer: Login, since: Time, until: Time}
      200: [Commit]
  /repos/{owner}/{repo}/commits/{ref}:
    get: {id: repos/get-commit, 200: Commit}
  /repos/{owner}/{repo}/compare/{basehead}:
    get:
      id: repos/compare-commits
      paged: true
      200: {status: string, ahead_by: integer, behind_by: integer, commits: [Commit], files: [Diff]}
  /repos/{owner}/{repo}/branches:
    get: {id: repos/list-branches, paged: true, query: {protected: boolean}, 200: [NamedCommit]}
  /repos/{owner}/{repo}/branches/{branch}:
    get: {id: repos/get-branch, 200: NamedCommit}
  /repos/{owner}/{repo}/tags:
    get: {id: repos/list-tags, paged: true, 200: [NamedCommit]}
  /repos/{owner}/{repo}/git/blobs/{file_sha}:
    get: {id: git/get-blob, 200: {sha!: string, content!: string, encoding: string}}
  /repos/{owner}/{repo}/git/commits/{commit_sha}:
    get: {id: git/get-commit, 200: {sha!: string, message: string, tree: Object, parents: [Object]}}
  /repos/{owner}/{repo}/git/tags/{tag_sha}:
    get: {id: git/get-tag, 200: {sha!: string, tag: string, message: string, object: Object}}
  /repos/{owner}/{repo}/git/trees/{tree_sha}:
    get:
      id: git/get-tree
      query: {recursive: string}
      200: {sha!: string, tree: [{path: string, type: string, sha: string}], truncated: boolean}
  /repos/{owner}/{repo}/git/ref/{ref}:
    get: {id: git/get-ref, 200: Ref}
  /repos/{owner}/{repo}/git/matching-refs:
    get: {id: git/list-all-matching-refs, 200: [Ref]}
  /repos/{owner}/{repo}/git/matching-refs/{ref}:
    get: {id: git/list-matching-refs, 200: [Ref]}
  /repos/{owner}/{repo}/git/refs:
    get: {id: git/list-refs, paged: true, 200: [Ref]}
    post:
      id: git/create-ref
      body: {ref!: {is: string, pattern: "^refs/(heads|tags)/.{1,40}$"}, sha!: CommitSha}
      example: {ref: refs/heads/draft, sha: *sha}
      201: Ref
  /repos/{owner}/{repo}/git/refs/{ref}:
    get: {id: git/get-or-list-refs, paged: true, 200: {anyOf: [Ref, [Ref]]}}
    patch: {id: git/update-ref, body: {sha!: CommitSha, force: boolean}, example: {sha: *sha}, 200: Ref}
    delete: {id: git/delete-ref, 204: }

inputs:
  BaseBranch: {is: string, description: A branch that changes are made on or merged into.}
  CommitSha: Sha
  FileSha: {is: Sha, description: The blob that the change replaces.}
  Person: {name!: Line, email!: Line, date: Time}

replies:
  Object: {sha!: string, type: string}
  Ref: {ref!: string, object!: Object}
  NamedCommit: {name!: string, commit: {sha: string}}
  Content: {name!: string, path!: string, sha!: string, type!: string, size: integer, content: string}
  FileCommit: {content: {path: string, sha: string}, commit: {sha: string}}
  Signature: {name: string, email: string, date: string}
  Commit:
    sha!: string
    commit: {message: string, author: Signature, committer: Signature}
    parents: [Object]
    files: [Diff]
  Diff: {filename!: string, status: string, additions: integer, deletions: integer, patch: string}
