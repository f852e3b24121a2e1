#include <stdio.h>
#include <stdlib.h>

// This lets the tests call the functions in main.c. Its main() is renamed to make room for ours.
// To call a function from another file, declare it here or include its header.
#define main program_main
#include "../main.c"
#undef main

static int failed_checks = 0;

#define CHECK(claim)                                                   \
    do {                                                               \
        if (!(claim)) {                                                \
            printf("%s:%d: failed: %s\n", __FILE__, __LINE__, #claim); \
            failed_checks++;                                           \
        }                                                              \
    } while (0)

int main(void) {
    // The program ends without an error. Give it arguments or input here once it needs them.
    CHECK(system("./main < /dev/null") == 0);

    // Add your own, such as: CHECK(square(3) == 9);

    printf("Failed checks: %d\n", failed_checks);
    return failed_checks == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
