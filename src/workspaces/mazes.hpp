// Gathers the maze files that a brief links to, under artifacts/.
#pragma once
#include "base/file_set.hpp"
#include "base/http.hpp"
#include "brief/document.hpp"

namespace homeroom::workspaces {

// Makes a link of each bare address that may lead to a maze, so that it is fetched like any other.
void link_bare_maze_addresses(brief::Blocks& brief);

struct Mazes {
  std::vector<std::string> paths;
  Messages warnings;
};
// Takes those among the course's files, and fetches those on other hosts, with no token.
Mazes gather_mazes(brief::Blocks& brief, FileSet& files, const std::string& canvas_origin,
                   http::Client& http);

}  // namespace homeroom::workspaces
