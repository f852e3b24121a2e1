from dataclasses import dataclass
from itertools import count


@dataclass(order=True)
class Hold:
    is_personal: bool
    ticket: int
    has_missed: bool = False


class HoldQueue:
    def __init__(self):
        self.by_reader = {}
        self.tickets = count()

    def place(self, reader, reserve=False):
        if reader in self.by_reader:
            raise ValueError(reader)
        self.by_reader[reader] = Hold(not reserve, next(self.tickets))

    def next_reader(self):
        return min(self.by_reader, key=self.by_reader.get, default=None)

    def missed_pickup(self):
        reader = self.next_reader()
        if not self.by_reader.pop(reader).has_missed:
            self.by_reader[reader] = Hold(True, next(self.tickets), True)
