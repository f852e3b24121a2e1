"""Runs the program under a memory cap, and makes large inputs cheaply."""

import io
import os
import shlex
import zipfile
from http.client import HTTPResponse
from pathlib import Path

import pytest

from driver import BINARY, IS_SANITIZED

KB, MB, GB = 2**10, 2**20, 2**30


def cap(homeroom, size, *flags):
    """Each process that the program starts inherits the cap. `flags` are prlimit's."""
    # A sanitizer maps terabytes of shadow memory, which no cap would allow.
    words = ["prlimit", *([] if IS_SANITIZED else [f"--data={size}"]), *flags, "--", str(BINARY)]
    homeroom.program = script(homeroom.folder / ".capped", f'exec {shlex.join(words)} "$@"')


def script(path, commands):
    path.write_text(f"#!/bin/sh\n{commands}\n")
    path.chmod(0o755)
    return path


def cases(names, table):
    """Parametrizes a test by a table whose keys name the cases."""
    return pytest.mark.parametrize(names, table.values(), ids=table)


def lay_out(folder, files):
    """A number in place of a file's content is the size of a sparse file."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, int):
            path.touch()
            os.truncate(path, content)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)


def packed(files):
    """A zip. A number in place of a file's content is that many spaces."""
    buffer, spaces = io.BytesIO(), b" " * MB
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            if not isinstance(content, int) or content == 0:
                archive.writestr(name, content or b"", zipfile.ZIP_STORED)
                continue
            with archive.open(name, "w") as entry:
                for start in range(0, content, MB):
                    entry.write(spaces[: content - start])
    return buffer.getvalue()


def many(count, name="{}.py", content=0):
    return {name.format(number): content for number in range(count)}


def announce(server, path, size, *headers, kind="multipart/form-data; boundary=x"):
    """Opens a connection and sends the head of a POST, but none of its body."""
    lines = [f"POST {path} HTTP/1.1", "Host: localhost", f"Content-Type: {kind}", *headers]
    connection = server.tcp(port=server.http_port)
    connection.sendall("\r\n".join([*lines, f"Content-Length: {size}", "", ""]).encode())
    return connection


def pour(connection, size):
    zeros = memoryview(bytes(MB))
    for start in range(0, size, MB):
        connection.sendall(zeros[: size - start])


def reply_on(connection):
    reply = HTTPResponse(connection)
    reply.begin()
    return reply.status, reply.read().decode()
