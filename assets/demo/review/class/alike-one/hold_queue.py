class HoldQueue:
    def __init__(self):
        self.holds = []

    def place(self, reader, reserve=False):
        for hold in self.holds:
            if hold["who"] == reader:
                raise ValueError("you cant hold this twice!!")
        spot = len(self.holds)
        if reserve == True:
            spot = 0
            while spot < len(self.holds) and self.holds[spot]["course"] == True:
                spot = spot + 1
        self.holds.insert(spot, {"who": reader, "course": reserve, "strikes": 0})

    def next_reader(self):
        if self.holds == []:
            return None
        else:
            return self.holds[0]["who"]

    def missed_pickup(self):
        if self.holds == []:
            return
        hold = self.holds[0]
        del self.holds[0]
        hold["strikes"] = hold["strikes"] + 1
        hold["course"] = False
        if hold["strikes"] == 1:
            self.holds = self.holds + [hold]
