"""Maps a method and a path to a handler."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import unquote


@dataclass
class Route:
    method: str
    template: str
    pattern: re.Pattern
    handler: Callable


class Routes(list):
    """A decorator that collects handlers. `:name` matches one segment and `*name` the rest."""

    def __call__(self, method, template):
        pattern = re.sub(r":(\w+)", r"(?P<\1>[^/]+)", template)
        pattern = re.sub(r"\*(\w+)", r"(?P<\1>.+)", pattern)

        def register(handler):
            self.append(Route(method, template, re.compile(pattern), handler))
            return handler

        return register


def find_route(routes, method, path):
    """Returns the first matching route with its decoded parameters, or None twice."""
    for route in routes:
        if route.method == method and (match := route.pattern.fullmatch(path)):
            return route, {name: unquote(value) for name, value in match.groupdict().items()}
    return None, None
