"""The holds on one library book."""


class HoldQueue:
    def place(self, reader, reserve=False):
        """Add a hold for this reader."""
        raise NotImplementedError

    def next_reader(self):
        """Return the reader who gets the book next, or None."""
        raise NotImplementedError

    def missed_pickup(self):
        """Record that the next reader did not come."""
        raise NotImplementedError
