"""The holds on one library book."""

from collections import deque


class HoldQueue:
    def __init__(self):
        self.reserves = deque()
        self.personal = deque()
        self.warned = set()

    def place(self, reader, reserve=False):
        if reader in self.reserves or reader in self.personal:
            raise ValueError(f"{reader} already has a hold")
        (self.reserves if reserve else self.personal).append(reader)

    def next_reader(self):
        line = self.reserves or self.personal
        return line[0] if line else None

    def missed_pickup(self):
        line = self.reserves or self.personal
        reader = line.popleft()
        if reader not in self.warned:
            self.warned.add(reader)
            self.personal.append(reader)
