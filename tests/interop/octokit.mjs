// Usage: node octokit.mjs MODULE API_URL TOKEN OWNER/REPO. Prints what each paginator found.
const [module, baseUrl, auth, fullName] = process.argv.slice(2);
const { Octokit } = await import(module);
const octokit = new Octokit({ baseUrl, auth });
const [owner, repo] = fullName.split("/");
const { issues, repos, search } = octokit.rest;

for (const title of ["first", "second", "third"]) {
  await issues.create({ owner, repo, title, body: "deploys", labels: [`kind/${title}`] });
  await issues.createComment({ owner, repo, issue_number: 1, body: title });
  await repos.createForAuthenticatedUser({ name: `notes-${title}`, private: true });
}
const { id } = (await repos.get({ owner, repo })).data;

async function all(route, parameters, field) {
  const items = await octokit.paginate(route, { per_page: 2, ...parameters });
  return items.map((item) => item[field]).sort();
}

console.log(
  JSON.stringify({
    issues: await all(issues.listForRepo, { owner, repo }, "title"),
    issuesById: await all("GET /repositories/{id}/issues", { id }, "title"),
    comments: await all(issues.listComments, { owner, repo, issue_number: 1 }, "body"),
    labelled: await all(issues.listForRepo, { owner, repo, labels: "kind/second" }, "title"),
    found: await all(search.issuesAndPullRequests, { q: `deploys repo:${fullName}` }, "title"),
    notFound: await all(search.issuesAndPullRequests, { q: `absent repo:${fullName}` }, "title"),
    repos: await all(search.repos, { q: `notes user:${owner}` }, "name"),
  }),
);
