CFLAGS = -std=gnu17 -Wall -Wextra -Wno-unused-parameter -g
LDLIBS = -lm

# A file with a main() of its own is a program: `make other` builds other.c. The rest are linked
# into every program, and into the tests.
SHARED := $(shell grep -LwE '^((int|void) +)?main' *.c)
HEADERS := $(wildcard *.h)

.PHONY: all run test clean

all: main

run: main
	./main

test: main tests/test_main
	./tests/test_main

clean:
	rm -f main tests/test_main

tests/test_main: main.c

%: %.c $(SHARED) $(HEADERS)
	$(CC) $(CFLAGS) $< $(SHARED) $(LDLIBS) -o $@
