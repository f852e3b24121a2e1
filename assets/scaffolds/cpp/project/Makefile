CXXFLAGS = -std=c++20 -Wall -Wextra -Wno-unused-parameter -g

# A file with a main() of its own is a program: `make other` builds other.cpp. The rest are linked
# into every program, and into the tests.
SHARED := $(shell grep -LwE '^((int|void) +)?main' *.cpp)
HEADERS := $(wildcard *.h *.hpp)

.PHONY: all run test clean

all: main

run: main
	./main

test: main tests/test_main
	./tests/test_main

clean:
	rm -f main tests/test_main

tests/test_main: main.cpp

%: %.cpp $(SHARED) $(HEADERS)
	$(CXX) $(CXXFLAGS) $< $(SHARED) $(LDLIBS) -o $@
