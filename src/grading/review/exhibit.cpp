#include "grading/review/exhibit.hpp"

#include <fmt/core.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "grading/review/addressed.hpp"
#include "grading/review/readable.hpp"
#include "grading/review/redaction.hpp"

namespace homeroom::grading {
namespace {

constexpr std::size_t most_listed = 25;

// For a label that a student may have chosen.
std::string harmless(std::string_view label) {
  return is_addressed_to_grader(label) ? "WITHHELD" : shorten(one_line(label), 150);
}

// What a program printed is left out, since it could print an instruction; so are a compiler's
// words, which quote comments; and of hidden tests, all but the count.
std::string results_text(std::string_view heading, const std::vector<TestResult>& results,
                         std::string_view prefix, bool counts_hidden) {
  std::vector<std::string> failed;
  std::vector<std::string> passed;
  int hidden = 0;
  int hidden_passed = 0;
  for (const TestResult& each : results) {
    if (!each.name.starts_with(prefix)) continue;
    const bool has_passed = each.status == TestStatus::passed;
    if (each.hidden) {
      ++hidden;
      hidden_passed += has_passed ? 1 : 0;
      continue;
    }
    std::string line =
        fmt::format("- {}: {}", name_of(each.status), harmless(each.name.substr(prefix.size())));
    if (each.input && each.expected)
      line += fmt::format(" (given {}, it should give {})", harmless(*each.input),
                          harmless(*each.expected));
    (has_passed ? passed : failed).push_back(std::move(line));
  }
  std::string text;
  for (auto* list : {&failed, &passed}) {
    const std::size_t count = list->size();
    list->resize(std::min(count, most_listed));
    if (count > most_listed)
      list->push_back(fmt::format("- and {} more that {}", count - most_listed,
                                  list == &passed ? "passed" : "did not pass"));
    for (const auto& line : *list) text += line + '\n';
  }
  if (hidden > 0 && counts_hidden)
    text += fmt::format("- {} of {} hidden ones passed\n", hidden_passed, hidden);
  return text.empty() ? "" : fmt::format("# {}\n\n{}\n", heading, text);
}

std::string facts_of(const TestReport& tested, const Rubric& rubric,
                     std::vector<std::string> unseen) {
  std::string facts = results_text("Tests", tested.tests, rubric.prefix, !tested.withheld) +
                      results_text("Rules", tested.rules, rubric.prefix, false);
  const bool did_not_build = std::ranges::any_of(tested.tests, [&](const TestResult& each) {
    return each.name.starts_with(rubric.prefix) && each.status == TestStatus::skipped;
  });
  if (did_not_build)
    facts += "Tests were skipped because the work did not build, or had no file to run.\n\n";
  if (unseen.empty()) return facts;
  unseen.resize(std::min(unseen.size(), most_listed));
  return facts + fmt::format("# Handed in, but not shown to you\n\n{}\n\n", join(unseen, ", "));
}

// With a report that lies beside the parts' folders, and speaks of them all.
Files files_for(const Submission& handed_in, const Part& part) {
  Files files = arrange(handed_in, part).files;
  if (part.name.empty()) return files;
  for (const auto& [path, file] : arrange(handed_in, Part{}).files) {
    if (!path.contains('/') && is_prose(path)) files.try_emplace(path, file);
  }
  return files;
}

class Curator {
 public:
  Curator(const Rubric& rubric, const Anonymizer& anonymizer, Exhibit& exhibit)
      : rubric_{rubric},
        anonymizer_{anonymizer},
        redactor_{anonymizer, rubric.staff_lines},
        exhibit_{exhibit} {}

  void show(const Readable& file, bool has_code) {
    using enum syntax::Prose::Kind;
    const auto prose = file.find_prose ? file.find_prose(file.text)
                                       : std::vector<syntax::Prose>{{comment, file.text}};
    const std::string name = name_for(file.path);
    const auto add_to = [&](Listing& listing, Comments comments) {
      Redacted redacted = redactor_.redact(file.text, prose, comments);
      if (redacted.addressed)
        flag(fmt::format("{}, line {},", file.path, redacted.addressed->source_line),
             redacted.addressed->text);
      if (!redacted.lines.empty())
        listing.push_back({name, file.path, file.text, std::move(redacted.lines)});
    };
    // With no code, the prose is the work.
    add_to(exhibit_.code, has_code ? Comments::withheld : Comments::shown);
    if (rubric_.has_documentation_criteria()) add_to(exhibit_.documented, Comments::shown);
  }

  std::string name_for(const std::string& path) {
    std::string name = one_line(anonymizer_.clean_path(path));
    if (is_addressed_to_grader(path) || is_name_addressed_to_grader(path)) {
      flag("The name of a file", path);
      name = "file." + shorten(extension_of(path), 5);
    }
    return names_.add(name, {});
  }

 private:
  void flag(const std::string& place, std::string_view text) {
    if (std::exchange(has_flagged_, true)) return;
    exhibit_.flags.push_back(
        {FlagCode::addressed_to_grader,
         fmt::format("{} is addressed to the grader, and was kept from the model: {}", place,
                     shorten(one_line(text), 120))});
  }

  const Rubric& rubric_;
  const Anonymizer& anonymizer_;
  Redactor redactor_;
  Exhibit& exhibit_;
  FileSet names_;
  bool has_flagged_ = false;
};

}  // namespace

Exhibit exhibit_of(const Submission& handed_in, const TestReport& tested, const Rubric& rubric,
                   const Anonymizer& anonymizer) {
  const Sorted sorted = sort_files(files_for(handed_in, *rubric.part), rubric);
  // A program that is missing must not be stood in for by a note about it.
  const bool is_code_expected =
      !sorted.code.empty() || !rubric.part->tests.empty() || !rubric.part->starter.empty();
  const bool shows_prose = !is_code_expected || rubric.has_documentation_criteria();
  Exhibit exhibit{.unseen_files = sorted.unreadable};
  std::vector<const Readable*> files;
  for (const auto* list : {&sorted.code, &sorted.prose}) {
    for (const Readable& file : *list) {
      const bool is_shown = list == &sorted.code || shows_prose;
      if (!is_shown && !file.path.ends_with(')')) exhibit.unseen_files.push_back(file.path);
      // What is not shown is still read for text addressed to the grader.
      if (is_shown || file.text.size() < limits::reviewed_bytes / 10) files.push_back(&file);
      if (is_shown) exhibit.bytes += file.text.size();
    }
  }
  if (!files.empty())
    exhibit.largest_file =
        std::ranges::max(files, {}, [](const Readable* file) { return file->text.size(); })->path;
  if (exhibit.bytes > limits::reviewed_bytes) return exhibit;

  Curator curator{rubric, anonymizer, exhibit};
  for (const Readable* file : files) curator.show(*file, is_code_expected);
  std::vector<std::string> unseen;
  unseen.reserve(sorted.unreadable.size());
  for (const auto& path : sorted.unreadable) unseen.push_back(harmless(curator.name_for(path)));
  exhibit.facts = facts_of(tested, rubric, std::move(unseen));
  if (!sorted.documents.empty())
    exhibit.flags.push_back(
        {FlagCode::unreadable_document,
         fmt::format("The model could not read {}.", shorten(join(sorted.documents, ", "), 300))});
  return exhibit;
}

}  // namespace homeroom::grading
