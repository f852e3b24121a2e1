// Finds whose submissions a folder, or Canvas's "Download Submissions" zip, holds.
#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace homeroom::grading {

struct Handin {
  struct Upload {
    std::string name;  // without what Canvas puts before it
    std::filesystem::path path;
  };
  std::string id;
  std::string name;
  bool is_late = false;
  bool is_from_canvas = false;
  std::vector<Upload> uploads;
};

struct Roster {
  std::vector<Handin> handins;  // in order of id
  bool has_canvas_ids = false;
};

// Numbers are in order of value.
std::pair<std::optional<std::int64_t>, std::string> rank_of_id(const std::string& id);

// An archive is unpacked into `scratch`. What is `ignored` is passed over if it is among the
// submissions.
Roster read_roster(const std::filesystem::path& submissions, const std::filesystem::path& scratch,
                   const std::vector<std::filesystem::path>& ignored);

}  // namespace homeroom::grading
