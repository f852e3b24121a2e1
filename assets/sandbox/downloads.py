"""Keeps what build tools fetched for a spec's solution, and nothing that was made from it."""

import os
import shutil

CACHES = [
    ".cache/coursier",
    ".cache/wheels",
    ".cargo/git",
    ".cargo/registry",
    ".gradle/caches/modules-2",
    ".gradle/jdks",
    ".gradle/wrapper/dists",
    ".ivy2/cache",
    ".m2/repository",
    ".m2/wrapper/dists",
    ".npm/_cacache",
    "go/pkg/mod",
]
KEPT = "/system/prepared/downloads/root"


def left_out(place: str, names: list[str]) -> list[str]:
    # Maven puts this beside what `mvn install` made.
    if "maven-metadata-local.xml" in names and not any("central" in name for name in names):
        return names
    return [
        name
        for name in names
        if name.endswith((".lastUpdated", ".lock", "-SNAPSHOT"))
        or not (os.path.isfile(f"{place}/{name}") or os.path.isdir(f"{place}/{name}"))
    ]


def keep(changed_home: str) -> None:
    for cache in CACHES:
        if (
            os.path.isdir(source := f"{changed_home}/{cache}")
            and os.path.realpath(source) == source
        ):
            shutil.copytree(
                source,
                f"{KEPT}/{cache}",
                symlinks=True,
                ignore=left_out,
                copy_function=shutil.copy,
                dirs_exist_ok=True,
            )
