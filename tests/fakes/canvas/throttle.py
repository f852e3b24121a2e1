"""Canvas's leaky bucket, one per token."""

import time
from collections import defaultdict


class Throttle:
    def __init__(self):
        self.capacity = 600.0
        self.drain_per_second = 10.0
        self.held_in_flight = 50.0
        self.request_cost = 0.01
        self._spent = {}
        self._in_flight = defaultdict(set)

    def level(self, token):
        return self._drained(token) + self.held_in_flight * len(self._in_flight[token])

    def fill(self, token, level):
        """Sets the bucket as if another client had been busy with this token."""
        self._spent[token] = level, time.monotonic()

    def enter(self, request):
        if self.level(request.token) + self.held_in_flight < self.capacity:
            self._in_flight[request.token].add(id(request))

    def admitted(self, request):
        return id(request) in self._in_flight[request.token]

    def leave(self, request):
        if self.admitted(request):
            self._in_flight[request.token].remove(id(request))
            self.fill(request.token, self._drained(request.token) + self.request_cost)

    def headers(self, request):
        own = self.held_in_flight if self.admitted(request) else 0
        remaining = max(0.0, self.capacity - self.level(request.token) + own - self.request_cost)
        return {
            "X-Rate-Limit-Remaining": f"{remaining:.4f}",
            "X-Request-Cost": f"{self.request_cost:.4f}",
        }

    def _drained(self, token):
        level, since = self._spent.get(token, (0.0, 0.0))
        return max(0.0, level - (time.monotonic() - since) * self.drain_per_second)
