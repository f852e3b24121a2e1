class HoldQueue:
    def __init__(self):
        self.list1, self.list2, self.missed = [], [], []

    def place(self, reader, reserve=False):
        if reader in self.list1 + self.list2:
            raise ValueError("Already waiting")
        if reserve:
            self.list1 += [reader]
        if not reserve:
            self.list2 += [reader]

    def next_reader(self):
        return (self.list1 + self.list2)[0]

    def missed_pickup(self):
        if self.list1:
            first, *self.list1 = self.list1
            if first not in self.missed:
                self.missed += [first]
                self.list2 += [first]
        elif self.list2:
            first, *self.list2 = self.list2
            if first not in self.missed:
                self.missed += [first]
                self.list2 += [first]
