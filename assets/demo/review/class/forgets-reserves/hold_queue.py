"""The holds on one library book."""


class HoldQueue:
    def __init__(self):
        self.waiting = []
        self.m = {}

    def place(self, reader, reserve=False):
        """Add a hold for this reader."""
        if self.waiting.count(reader) > 0:
            raise ValueError("duplicate hold")
        self.waiting.append(reader)

    def next_reader(self):
        """Return the reader who gets the book next, or None."""
        if len(self.waiting) == 0:
            return None
        return self.waiting[0]

    def missed_pickup(self):
        """Record that the next reader did not come."""
        absent = self.waiting.pop(0)
        self.m[absent] = self.m.get(absent, 0) + 1
        if self.m[absent] < 2:
            self.waiting.append(absent)
