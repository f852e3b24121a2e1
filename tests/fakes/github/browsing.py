"""Routes for contents, history and branches."""

from datetime import datetime
from urllib.parse import urlencode

from ..messages import Reply, Unsupported
from ..routes import Routes
from . import views
from .errors import not_found, read_body, refuse
from .git_data import open_ready
from .repo import DIRECTORY

REPO = "/repos/:owner/:name"

route = Routes()


@route("GET", f"{REPO}/contents")
@route("GET", f"{REPO}/contents/*path")
def get_contents(github, request, owner, name, path=""):
    repo = github.open(request, owner, name, "contents", "read")
    if not repo.is_ready():
        raise refuse(404, "This repository is empty.")
    if not (commit := repo.resolve(request.param("ref"))):
        raise refuse(404, f"No commit found for the ref {request.param('ref')}")
    entries = [("", DIRECTORY, commit.tree), *repo.walk(commit.tree)]
    if not (found := next((entry for entry in entries if entry[0] == path), None)):
        raise not_found()
    _, mode, sha = found
    if mode == DIRECTORY:
        inside = [entry for entry in entries[1:] if entry[0].rpartition("/")[0] == path]
        return [views.content_entry(github, repo, *entry) for entry in inside]
    if "vnd.github.raw" in request.headers.get("Accept", ""):
        return repo.blobs[sha]
    return views.content_file(github, repo, *found)


@route("GET", f"{REPO}/commits")
def list_commits(github, request, owner, name):
    if filters := request.query.keys() - {"sha", "until", "per_page", "page"}:
        raise Unsupported(f"filtering commits by {sorted(filters)}")
    repo = open_ready(github, request, owner, name)
    if not repo.resolve(request.param("sha")):
        raise not_found()
    history = repo.commits(request.param("sha"))
    if until := request.param("until"):
        moment = datetime.fromisoformat
        history = [each for each in history if moment(each.committer["date"]) <= moment(until)]
    size, page = min(request.number("per_page", 30), 100), request.number("page", 1)
    headers = {}
    if page * size < len(history):
        query = urlencode(request.query | {"page": page + 1}, doseq=True)
        headers["Link"] = f'<{github.origin}{request.path}?{query}>; rel="next"'
    shown = history[(page - 1) * size : page * size]
    return Reply(200, [views.commit(github, repo, commit) for commit in shown], headers)


@route("GET", f"{REPO}/commits/*ref")
def get_commit(github, request, owner, name, ref):
    repo = open_ready(github, request, owner, name)
    if not (commit := repo.resolve(ref)):
        raise refuse(422, f"No commit found for SHA: {ref}")
    return views.commit(github, repo, commit)


@route("GET", f"{REPO}/pulls/:number")
def get_pull(github, request, owner, name, number):
    repo = open_ready(github, request, owner, name)
    if int(number) not in repo.pulls:
        raise not_found()
    return {"number": int(number), "head": {"sha": repo.pulls[int(number)]}}


@route("GET", f"{REPO}/branches/*branch")
def get_branch(github, request, owner, name, branch):
    repo = github.open(request, owner, name, "contents", "read")
    _check_branch(repo, branch)
    return views.branch(github, repo, branch)


@route("POST", f"{REPO}/branches/*branch/rename")
def rename_branch(github, request, owner, name, branch):
    repo = github.open(request, owner, name, "contents", "write")
    new_name = read_body(request, ["new_name"], new_name=str)["new_name"]
    _check_branch(repo, branch)
    if not new_name or new_name in repo.branches:
        raise refuse(422, "Validation Failed")
    if branch == repo.default_branch:
        request.caller.require("administration", "write", repo.owner, repo.private)
        repo.default_branch = new_name
    repo.branches[new_name] = repo.branches.pop(branch)
    return Reply(201, views.branch(github, repo, new_name))


def _check_branch(repo, branch):
    if not repo.is_ready() or branch not in repo.branches:
        raise refuse(404, "Branch not found")
