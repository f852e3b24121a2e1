#include "base/version.hpp"

std::string_view homeroom::version() { return HOMEROOM_VERSION; }
