"""Rules that make chosen requests fail or wait."""

import re
import threading
import time
from dataclasses import replace
from email.utils import parsedate_to_datetime


class Fault:
    """Must fire `times` times (None: at least once), or its test proves nothing."""

    def __init__(self, name, times=None):
        self.hits = 0
        self._name = name
        self._times = times

    @property
    def fired(self):
        return self.hits

    @property
    def complaints(self):
        due = 1 if self._times is None else self._times
        return [f"{self._name} fired {self.fired} of {due} times"] if self.fired < due else []


class Rule(Fault):
    def __init__(self, method, path_regex, skip, times, after_effect):
        super().__init__(f"{type(self).__name__}({method} {path_regex}, skip={skip})", times)
        self.after_effect = after_effect
        self._method = method.upper()
        self._pattern = re.compile(path_regex)
        self._skip = skip

    def claims(self, request):
        """Counts the request, and says whether the rule applies to it."""
        if self._method not in ("*", request.method) or not self._pattern.search(request.path):
            return False
        if self._skip:
            self._skip -= 1
            return False
        if self.hits == self._times:
            return False
        self.hits += 1
        return True


class Failure(Rule):
    def __init__(self, method, path_regex, skip, times, after_effect, reply):
        super().__init__(method, path_regex, skip, times, after_effect)
        self.silence = 0  # Seconds before the reply.
        self._reply = reply  # None drops the connection.
        self._not_before = {}
        self._early = []

    @property
    def complaints(self):
        return super().complaints + self._early

    def is_too_soon(self, request):
        """Whether it repeats a refused request within the stated wait, which fails the test."""
        left = self._not_before.get(identity(request), 0) - time.monotonic()
        if left > 0:
            self._early.append(f"{request.method} {request.path} came back {left:.2f} s early")
        return left > 0

    def reply_to(self, request):
        """A header that is a function is called now, so that a date can lie ahead."""
        if self._reply is None:
            return None
        headers = {k: v() if callable(v) else v for k, v in self._reply.headers.items()}
        # Counted from before the reply is sent, so a client that waits is never early.
        self._not_before[identity(request)] = time.monotonic() + stated_wait(headers)
        return replace(self._reply, headers=headers)


def identity(request):
    return request.method, request.path, str(request.query), request.body


def stated_wait(headers):
    """In seconds. OpenAI's `retry-after-ms` is the more exact, so it comes first."""
    given = {name.lower(): str(value) for name, value in headers.items()}
    if "retry-after-ms" in given:
        return float(given["retry-after-ms"]) / 1000
    value = given.get("retry-after", "0")
    if value.isdecimal():
        return int(value)
    return parsedate_to_datetime(value).timestamp() - time.time()


class Chaos:
    """Makes a share of all requests fail, hang, or take effect with the reply lost.

    It is no `Fault`, since chance may spare a fake. Its test checks `hits` over all of them.
    """

    def __init__(self, random, share, hang_seconds, reply):
        self.hits = 0
        self._random, self._share, self._hang_seconds = random, share, hang_seconds
        self._reply = reply

    def draw(self):
        if self._random.random() >= self._share:
            return None
        self.hits += 1
        kind = self._random.choice(["fails", "hangs", "is lost"])
        failure = Failure(
            "*", "", 0, 1, kind == "is lost", self._reply if kind == "fails" else None
        )
        failure.silence = self._hang_seconds if kind == "hangs" else 0
        return failure


class Hold(Rule):
    def __init__(self, method, path_regex, skip, after_effect):
        super().__init__(method, path_regex, skip, 1, after_effect)
        self.reached = threading.Event()
        self.request = None
        self._released = threading.Event()

    @property
    def fired(self):
        return int(self.reached.is_set())

    def release(self):
        """Lets the request go on. If its client has died meanwhile, it goes no further."""
        self._released.set()

    def wait(self, request):
        self.request = request
        self.reached.set()
        self._released.wait()
