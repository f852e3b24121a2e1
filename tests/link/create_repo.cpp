// Links only if `create-repo` needs nothing of the sandbox, which some systems lack.
#include "interop/operations/operations.hpp"

int main() { return homeroom::interop::create().command == "create-repo" ? 0 : 1; }
