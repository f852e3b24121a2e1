import base64
import os
import subprocess

import pytest

from fakes import Budget, FakeGitHub

from .client import ANONYMOUS, TOKEN, bearer, call, get

REPO = "/repos/ada/hw"
WRITER = {"contents": "write"}


@pytest.fixture
def repo(github):
    return github.add_repo("ada/hw", {"README.md": "hi\n"})


def create(github, name="hw", **fields):
    return call(github, "POST", "/user/repos", {"name": name} | fields)


def entry(path="a.txt", **fields):
    return {"path": path, "mode": "100644", "type": "blob"} | (fields or {"content": "x"})


def post_tree(github, *entries, **fields):
    return call(github, "POST", f"{REPO}/git/trees", {"tree": entries} | fields)


def push(github, tree, parents, **fields):
    body = {"message": "Add files", "tree": tree.json["sha"], "parents": parents}
    sha = call(github, "POST", f"{REPO}/git/commits", body).json["sha"]
    return call(github, "PATCH", f"{REPO}/git/refs/heads/main", {"sha": sha} | fields)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"User-Agent": None}, 403),
        ({"X-GitHub-Api-Version": "2020-01-01"}, 400),
        (bearer("wrong"), 401),
        (ANONYMOUS, 401),
    ],
)
def test_bad_headers_are_refused(github, headers, status):
    assert get(github, "/user", headers).status == status


@pytest.mark.parametrize(
    ("sent", "made"),
    [("Repo Test", "Repo-Test"), ("my-C#-repo!", "my-C--repo-"), ("作业" * 99, "-")],
)
def test_names_are_rewritten_and_repositories_are_public_by_default(github, sent, made):
    assert create(github, sent).json["full_name"] == f"ada/{made}"
    assert not github.repos[f"ada/{made}"].private


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"name": "HW"}, "already exists"),
        ({"name": "x" * 101}, "too long"),
        ({"name": ".."}, "reserved"),
        ({"name": "a", "description": "one\ttwo"}, "control characters"),
        ({"name": "a", "description": "x" * 351}, "350"),
    ],
)
def test_bad_repositories_are_refused(github, repo, fields, message):
    response = create(github, **fields)
    assert response.status == 422
    assert message in response.json["errors"][0]["message"]


def test_the_limits_themselves_are_allowed(github):
    assert create(github, "x" * 100, description="é" * 350).status == 201


def test_bad_bodies_are_refused(github):
    assert call(github, "POST", "/user/repos", b'{"name":"\xff"}').status == 400
    assert create(github, private="yes").status == 422


def test_only_members_create_in_an_organization(github):
    github.add_org("Other")
    paths = [f"/orgs/{org}/repos" for org in ("school", "other", "none")]
    assert [call(github, "POST", path, {"name": "a"}).status for path in paths] == [201, 403, 404]
    assert list(github.repos) == ["School/a"]


def test_a_private_repository_is_absent_to_others(github, repo):
    github.add_token("other", "bob")
    assert get(github, REPO, bearer("other")).status == 404


def test_a_trailing_slash_is_not_found(github, repo):
    assert get(github, f"{REPO}/contents/README.md/").status == 404


def test_an_empty_repository_refuses_git_data(github):
    create(github)
    assert post_tree(github, entry()).status == 409


def test_a_new_repository_can_take_a_while_and_use_another_branch(github):
    github.calls_until_ready, github.default_branch = 2, "master"
    assert create(github, auto_init=True).json["default_branch"] == "master"
    assert [get(github, f"{REPO}/git/ref/heads/master").status for _ in range(3)] == [409, 409, 200]


@pytest.mark.parametrize(
    ("token", "status", "scopes"),
    [
        ({"scopes": ["repo"]}, 404, "repo"),
        ({"scopes": ["repo", "workflow"]}, 201, "repo, workflow"),
        ({"permissions": WRITER}, 403, None),
        ({"permissions": WRITER | {"workflows": "write"}}, 201, None),
    ],
)
def test_workflows_need_their_own_permission(github, repo, token, status, scopes):
    github.add_token(TOKEN, **token)
    assert post_tree(github, entry()).status == 201
    response = post_tree(github, entry(), entry(".github/workflows/ci.yml"))
    assert (response.status, response.headers["X-OAuth-Scopes"]) == (status, scopes)


def test_a_fine_grained_token_is_told_what_it_lacks(github):
    github.add_token(TOKEN, permissions=WRITER)
    assert create(github).headers["X-Accepted-GitHub-Permissions"] == "administration=write"


@pytest.mark.parametrize(
    "bad",
    [
        *map(entry, [".git/config", "a/.GIT/x", "/a", "a/../b", "README.md/a"]),
        entry(content="x", sha=None),
        entry(sha=None),
        entry(sha="0" * 40),
        entry(content="x", mode="644"),
    ],
)
def test_bad_tree_entries_are_refused(github, repo, bad):
    assert post_tree(github, bad, base_tree=repo.head).status == 422


def test_files_survive_a_commit_only_with_a_base_tree(github, repo):
    script = entry("bin/run", content="x", mode="100755")
    push(github, post_tree(github, script, base_tree=repo.head), [repo.head])
    assert repo.modes() == {"README.md": "100644", "bin/run": "100755"}
    push(github, post_tree(github, entry()), [repo.head])
    assert repo.files() == {"a.txt": b"x"}


def test_a_ref_moves_past_a_students_push_only_by_force(github, repo):
    stale, tree = repo.head, post_tree(github, entry())
    repo.commit_files({"mine.txt": "work"})
    assert push(github, tree, [stale]).status == 422
    assert push(github, tree, [stale], force=True).status == 200
    assert [commit.message for commit in repo.commits()] == ["Add files", "Initial commit"]


def test_contents_come_in_lines_of_base64_up_to_a_megabyte(github, repo):
    repo.commit_files({"a b.bin": bytes(range(256)), "big": bytes(2**20 + 1)})
    content = get(github, f"{REPO}/contents/a%20b.bin").json["content"]
    assert content[60] == "\n"
    assert base64.b64decode(content) == bytes(range(256))
    assert get(github, f"{REPO}/contents/big").json["encoding"] == "none"


def test_trees_hash_as_in_git(github, tmp_path):
    files = {"a/b": b"\0\xff", "a.c": b"", "a0": b"x\n"}
    for path, content in files.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_bytes(content)
    for command in (["init"], ["add", "."], ["write-tree"]):
        env = {"PATH": os.environ["PATH"]}
        output = subprocess.check_output(["git", *command], cwd=tmp_path, env=env, text=True)
    assert github.add_repo("ada/hw", files).commits()[0].tree == output.strip()


def test_a_renamed_repository_redirects(github, repo):
    github.rename_repo("ada/hw", "mine")
    assert get(github, get(github, REPO).headers["Location"]).json["id"] == repo.id


def test_the_primary_limit_says_when_it_resets(github):
    github.budget, github.rate_limit_status = Budget(1, 3600), 429
    assert get(github, "/user").status == 200
    response = get(github, "/user")
    assert (response.status, response.headers["x-ratelimit-remaining"]) == (429, "0")
    assert response.headers["x-ratelimit-reset"].isdecimal()


def test_the_81st_write_in_a_minute_must_wait(github):
    responses = [create(github, f"r{n}") for n in range(81)]
    assert [each.status for each in responses] == [201] * 80 + [403]
    assert 0 < int(responses[-1].headers["retry-after"]) <= 60


def test_a_rate_limit_can_be_injected(github):
    github.rate_limit(retry_after=3)
    assert get(github, "/user").headers["retry-after"] == "3"
    assert create(github, "a").status == 201


def test_enterprise_serves_under_a_prefix_and_lacks_the_newest_version():
    with FakeGitHub(enterprise=True) as github:
        github.add_token(TOKEN)
        assert get(github, f"{github.origin}/api/v3/user").status == 200
        assert get(github, f"{github.origin}/user").status == 404
        assert get(github, "/user", {"X-GitHub-Api-Version": "2026-03-10"}).status == 400
