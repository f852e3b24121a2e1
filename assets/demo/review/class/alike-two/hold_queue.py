# My solution for project 1
class HoldQueue:
    def __init__(self):
        self.data = []

    def place(self, reader, reserve=False):
        for item in self.data:
            if item["who"] == reader:
                raise ValueError("you cant hold this twice!!")
        idx = len(self.data)
        if reserve == True:
            idx = 0
            while idx < len(self.data) and self.data[idx]["course"] == True:
                idx = idx + 1
        self.data.insert(idx, {"who": reader, "course": reserve, "strikes": 0})

    def missed_pickup(self):
        if self.data == []:
            return
        item = self.data[0]
        del self.data[0]
        item["strikes"] = item["strikes"] + 1
        item["course"] = False
        if item["strikes"] == 1:
            self.data = self.data + [item]

    def next_reader(self):
        if self.data == []:
            return None
        else:
            return self.data[0]["who"]
