// The languages that can be graded, from assets/languages/languages.toml.
#pragma once
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/pattern.hpp"

namespace homeroom::grading {

constexpr char compiler_cache_path[] = "/tmp/.compiler-cache";

struct Language {
  std::string name;
  std::string title;
  std::string entry;
  std::vector<std::string> extensions;
  std::vector<std::string> headers;
  std::map<std::string, std::string> tools;  // each with its Debian package
  Pattern main;
  std::string build;
  std::string run;
  std::string calls;
  std::string warm_up;
  double start_seconds;
  double start_mb;
  bool any_encoding;

  bool is_source(std::string_view path) const;
  bool is_source_or_header(std::string_view path) const;
};

// By its name or folder, in any language's custom.
bool looks_like_test(std::string_view path);

const std::vector<Language>& languages();
// By name or title, in any letter case. Null if there is none.
const Language* find_language(std::string_view name);
// "c, cpp, java…"
std::string language_names();

}  // namespace homeroom::grading
