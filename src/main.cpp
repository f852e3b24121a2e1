#include "cli/main.hpp"

int main(int argc, char** argv) { return homeroom::cli::main({argv, argv + argc}); }
