class HoldQueue:
    def __init__(self):
        self.q = []
        self.n = 0

    def place(self, reader, reserve=False):
        if any(x[2] == reader for x in self.q):
            raise ValueError
        self.n += 1
        self.q.append([not reserve, self.n, reader, 0])
        self.q.sort()

    def next_reader(self):
        return self.q[0][2] if self.q else None

    def missed_pickup(self):
        t = self.q.pop(0)
        if t[3] == 0:
            self.n += 1
            self.q.append([True, self.n, t[2], 1])
