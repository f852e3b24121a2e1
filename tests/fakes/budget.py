"""A rate limit: so many requests per window, spendable in a burst."""

import math
import time


class Budget:
    def __init__(self, limit, seconds):
        self.limit = limit
        self.seconds = seconds
        self._windows = {}

    def _window(self, key):
        """Returns when the key's window ends and how much of it is spent."""
        ends, spent = self._windows.get(key, (0, 0))
        now = time.time()
        return (ends, spent) if now < ends else (now + self.seconds, 0)

    def spend(self, key):
        """Returns 0 if the request fits, or else the whole seconds to wait."""
        ends, spent = self._window(key)
        if spent >= self.limit:
            return max(1, math.ceil(ends - time.time()))
        self._windows[key] = ends, spent + 1
        return 0

    def remaining(self, key):
        return max(0, self.limit - self._window(key)[1])

    def reset_epoch(self, key):
        return math.ceil(self._window(key)[0])
