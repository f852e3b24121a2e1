// Turns the parameters or arguments that a brief shows into a list that is sure to parse.
#pragma once
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/pattern.hpp"
#include "languages/language.hpp"

namespace homeroom::scaffold {

struct Parameters {
  std::vector<std::string> names;
  std::string source;     // as it goes between the parentheses
  bool all_named = true;  // false for an example call, such as area(3, 4)
};

class Syntax {
 public:
  explicit Syntax(const Language& language);

  bool is_name(std::string_view text) const;
  Parameters parameters(std::string_view shown) const;

 private:
  const Language& language_;
  Pattern identifier_;
  Pattern literal_;
  std::set<std::string, std::less<>> keywords_;
};

}  // namespace homeroom::scaffold
