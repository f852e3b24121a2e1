"""A commit as a tarball, and the host that its download redirects to."""

import io
import secrets
import tarfile

from ..messages import Refusal, Reply
from ..routes import Routes
from ..server import FakeServer
from .errors import not_found
from .repo import EXECUTABLE, SYMLINK

route = Routes()
codeload_route = Routes()


class Codeload(FakeServer):
    """Another origin, which must never be shown the GitHub token."""

    routes = codeload_route

    def __init__(self):
        super().__init__()
        self.signed = {}


@route("GET", "/repos/:owner/:name/tarball/*ref")
def get_tarball(github, request, owner, name, ref):
    repo = github.open(request, owner, name, "contents", "read")
    if not (commit := repo.resolve(ref)):
        raise not_found()
    token = secrets.token_hex(16)
    github.codeload.signed[token] = _tarball(repo, commit)
    url = f"{github.codeload.url}/{repo.full_name}/legacy.tar.gz/{commit.sha}?token={token}"
    return Reply(302, "", {"Location": url})


@codeload_route("GET", "/:owner/:name/legacy.tar.gz/:sha")
def serve_tarball(codeload, request, **_):
    if not (data := codeload.signed.get(request.param("token"))):
        raise Refusal(404, "404: Not Found")
    return Reply(200, data, {"Content-Type": "application/x-gzip"})


def _tarball(repo, commit):
    top, data = f"{repo.owner}-{repo.name}-{commit.sha[:7]}", io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz", pax_headers={"comment": commit.sha}) as archive:
        folder = tarfile.TarInfo(top)
        folder.type, folder.mode = tarfile.DIRTYPE, 0o775
        archive.addfile(folder)
        for path, (mode, sha) in repo.leaves(commit.tree).items():
            entry, content = tarfile.TarInfo(f"{top}/{path}"), repo.blobs[sha]
            entry.mode = 0o775 if mode == EXECUTABLE else 0o664
            if mode == SYMLINK:
                entry.type, entry.linkname = tarfile.SYMTYPE, content.decode()
            else:
                entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()
