// Turns one file into the lines that an agent may see.
#pragma once
#include <set>

#include "grading/review/anonymizer.hpp"
#include "grading/review/listing.hpp"
#include "syntax/prose.hpp"

namespace homeroom::grading {

enum class Comments { withheld, shown };

struct Redacted {
  std::vector<ShownLine> lines;
  std::optional<ShownLine>
      addressed;  // the first text that spoke to the grader; all of it is left out
};

struct Redactor {
  const Anonymizer& anonymizer;
  // Of the starter code, which may well hold a note from staff.
  const std::set<std::string, std::less<>>& staff_lines;

  Redacted redact(std::string_view source, const std::vector<syntax::Prose>& prose,
                  Comments comments) const;
};

}  // namespace homeroom::grading
