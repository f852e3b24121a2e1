// What staff ask of a submission, whichever format they wrote it in.
#pragma once
#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/described.hpp"
#include "base/file_set.hpp"
#include "grading/compare.hpp"
#include "languages/language.hpp"
#include "languages/source_text.hpp"
#include "sandbox/sandbox.hpp"
#include "sandbox/setup.hpp"

namespace homeroom::grading {

// How one generation of Classroom or another judges a step.
struct Step {
  enum class Score {
    all_or_nothing,
    share_of_cases,  // that pytest passes or skips
    whole_points,    // the share that it passes, rounded, and full only for all
  };
  enum class Details { full, actual_only, none };
  Score score = Score::all_or_nothing;
  Details details = Details::full;
  bool ignores_exit_code = false;
  bool is_required = false;  // if it fails, those after it do not run
};

struct Test {
  enum class Kind {
    call,
    program,
    suite,
    step,        // of GitHub Classroom
    autograder,  // of Gradescope; its points are 0 unless staff state them
    cell,        // of nbgrader; `command` is its notebook, and `call` its id
  };
  Kind kind = Kind::program;
  std::string name;
  double points = 1;
  bool hidden = false;
  Files files;
  sandbox::Limits limits;

  std::string input;
  std::optional<std::string> output;
  Comparison comparison;

  // call
  std::string call;
  std::string before;
  std::optional<std::string> expect;
  std::optional<std::string> raises;
  Value expected_value;  // worked out from `expect` before grading

  // program
  std::vector<std::string> args;
  std::optional<int> exit_code;  // 0 where the spec does not say
  std::optional<std::string> errors;
  std::map<std::string, std::string> output_files;

  // suite and step; a step's `before` is its set-up command
  std::string command;
  std::string junit;  // a file, a folder or a pattern; empty for the runner's usual place
  std::vector<std::string> cases;
  std::map<std::string, double> weights;
  Step step;

  std::string digest;  // see reuse.hpp

  bool looks_for_text() const { return output && comparison.mode == Compare::contains; }
};

struct Rule {
  std::string name;
  double points = 1;
  std::vector<std::string> forbid_calls;
  std::vector<std::string> forbid_imports;
  std::optional<std::vector<std::string>> allow_imports;
  std::vector<std::string> require_functions;
};

struct Level {
  double points = 0;
  std::string description;
  bool operator==(const Level&) const = default;
};
BOOST_DESCRIBE_STRUCT(Level, (), (points, description))

struct Criterion {
  std::string name;
  double points = 1;
  std::string description;
  std::vector<Level> levels;  // if any, the only scores that it can get, unless it is ranged
  bool is_manual = false;
  bool is_about_documentation = false;
  std::string id;          // in Canvas's rubric
  Omittable<bool> ranged;  // each level then reaches down to the next
};
BOOST_DESCRIBE_STRUCT(Criterion, (), (name, points, description, levels, id, ranged))

class CompilerCache;

struct Part {
  std::string name;                    // empty when the spec has no other
  const Language* language = nullptr;  // null for an imported spec or a problem statement
  std::shared_ptr<const Language> unlisted_language;  // keeps `language`, if the table lacks it
  const Language* language_of_rules = nullptr;        // of an imported spec
  std::string entry;
  std::string prelude;
  Files files;
  Files fallback_files;  // for a submission that lacks them
  Files leftovers;       // see leftovers.hpp
  Files starter;
  std::map<std::string, std::vector<NotebookCell>> notebooks;  // nbgrader's sources, by name
  std::optional<std::filesystem::path> brief;
  std::optional<Files> solution;
  std::optional<sandbox::Setup> setup;
  // Set if it has a whole system of its own, and then it has a setup. Empty for our Debian.
  std::optional<std::string> image;
  std::string image_digest;  // of an archive
  std::optional<std::string> build;
  std::optional<std::string> run;
  std::shared_ptr<CompilerCache> compiler_cache;  // if the class is large enough to gain by one
  std::size_t disk_mb = 256;
  std::vector<Test> tests;
  std::vector<Rule> rules;
  std::vector<Criterion> criteria;
  // The staff's commands and file names, which show what a submission's files should be called.
  std::string mentions;

  // The name and entry of each other part, whose files are not this one's.
  std::vector<std::pair<std::string, std::string>> siblings;

  std::string digest;  // see reuse.hpp

  // The staff's own file where the program starts, if they supply one.
  std::optional<std::string> driver() const;

  // Whether the starter has a file of that name, wherever it lies, with the same code.
  bool is_untouched_starter(std::string_view path, const File& file) const;

  double tested_points() const;
  // Of the names of its results.
  std::string prefix() const { return name.empty() ? "" : name + ": "; }
  bool is_imported() const { return language == nullptr && !tests.empty(); }
  bool is_statement() const { return language == nullptr && tests.empty(); }
  bool has(Test::Kind kind) const { return std::ranges::count(tests, kind, &Test::kind) > 0; }
};

// How often a student may see results before the grade.
struct FeedbackLimit {
  std::optional<double> per_day;  // in any 24 hours
  std::optional<double> minutes_apart;
};

struct Spec {
  std::filesystem::path path;
  std::string title;
  bool states_title = false;  // if not, that is its folder's name
  std::optional<std::int64_t> canvas_assignment_id;
  std::optional<std::int64_t> canvas_course_id;
  std::vector<Part> parts;
  std::string digest;                          // of every byte that it was read from
  std::optional<std::filesystem::path> brief;  // for the parts that have none
  std::filesystem::path start;                 // `path` as it was given, and `sources` with it
  std::vector<std::filesystem::path> sources;
  FeedbackLimit feedback_limit;
  std::vector<std::string> github_staff;  // whom a student invites to a repository of their own

  // What stays the same while staff edit it: its folder, or its file if that stands alone.
  std::filesystem::path home() const;
  // All the parts' criteria, each under the name of its result.
  std::vector<Criterion> rubric() const;
  bool has(Test::Kind kind) const {
    return std::ranges::any_of(parts, [&](const Part& part) { return part.has(kind); });
  }
  double tested_points() const;
  // Beside it; neither need exist.
  std::filesystem::path criteria_file() const;
  std::filesystem::path prompts_folder() const;
};

// Writes out the folder that an archive holds, somewhere in `scratch`, and says where.
std::filesystem::path unpack_spec(const std::filesystem::path& archive,
                                  const std::filesystem::path& scratch);

// What a Gradescope autograder finds in /autograder before its setup, by absolute paths.
Files autograder_folder(const Part& part);

// In place of any that it names. For a part, only an absolute path is taken for an archive.
void set_image(Part& part, const std::string& image);
void set_image(Spec& spec, const std::string& image);

// A folder or file in any of the formats in docs/spec.md. It may name no path outside `bounds`.
Spec load_spec(const std::filesystem::path& path,
               const std::optional<std::filesystem::path>& bounds = {});

}  // namespace homeroom::grading
