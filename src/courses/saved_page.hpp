// Cuts an assignment out of a page that a browser saved from Canvas.
#pragma once
#include <string>

#include "services/canvas/model.hpp"

namespace homeroom::courses {

// Canvas's menus, and the student's own details around the brief, are left behind.
// HTML from anywhere else is taken whole.
canvas::Assignment read_saved_page(const std::string& html);

}  // namespace homeroom::courses
