#include "grading/runners/rules.hpp"

#include <fmt/core.h>

#include <ranges>
#include <set>

#include "base/text.hpp"
#include "grading/feedback.hpp"
#include "grading/set_aside.hpp"
#include "syntax/names.hpp"

namespace homeroom::grading {
namespace {

using Role = syntax::Name::Role;

constexpr std::size_t most_breaches = 5;

// "std::sort", "xs->sort" and "Arrays::sort" are all written with dots.
std::string dotted(std::string_view name) {
  return join(split(replace_all(replace_all(trim(name, "()<>\" "), "node:", ""), "->", "."), ".:"),
              ".");
}

// "sort" is any function or method of that name; "Arrays.sort" only that one.
bool is_call_of(const std::string& name, const std::string& wanted) {
  return name == wanted || name.ends_with('.' + wanted);
}

// "os" takes in "os.path", and "math" takes in "math.h".
bool is_within(const std::string& module, const std::string& wanted) {
  const std::string parent{trim(wanted, ".*")};
  return module == parent || module.starts_with(parent + '.') || module.starts_with(parent + '/');
}

bool is_aside(const std::string& path, std::size_t line, const Part& part,
              const Submission& submission) {
  const auto code = lines(submission.files.at(path).bytes);
  if (line > code.size() || line == 0) return false;
  static const Pattern assertion{R"(^\s*(assert|stopifnot|console\.assert)\b)"};
  static const Pattern driver{
      R"(^(if __name__|(print|cat|console\.log) *\(|(def|function) (main\b|test)))"};
  const auto before = std::span{code}.first(line) | std::views::reverse;
  const auto top = std::ranges::find_if(before, [](std::string_view each) {
    return !trim(each).empty() && !each.starts_with(' ') && !each.starts_with('\t');
  });
  return assertion.found_in(code[line - 1]) || is_spare(path, part, submission) ||
         (!part.has(Test::Kind::program) && top != before.end() && driver.found_in(*top));
}

class StudentCode {
 public:
  StudentCode(const Part& part, const Submission& submission)
      : dots_are_letters_{part.language->name == "r"},
        has_macros_{!part.language->headers.empty()} {
    for (const Files* files : {&submission.files, &part.files}) {
      for (const auto& [path, file] : *files) {
        own_modules_.insert(
            {std::string{file_name_of(path)}, std::string{without_extension(file_name_of(path))}});
        if (path.contains('/')) own_modules_.insert(path.substr(0, path.find('/')));
      }
    }
    for (const auto& [path, file] : submission.files) {
      const bool is_judged = part.language->is_source_or_header(path) &&
                             !part.files.contains(path) &&
                             std::ranges::count(submission.own_tests, path) == 0;
      if (!is_judged || submission.entry.empty()) continue;
      is_empty &= trim(file.bytes).empty();
      for (syntax::Name& name : syntax::names_in(file.bytes, part.language->name))
        add(path, std::move(name));
    }
  }

  std::vector<std::string> breaches_of(const Rule& rule) const {
    std::vector<std::string> breaches;
    for (const auto& [path, name] : names_) {
      if (breaches.size() < most_breaches && breaks(rule, name)) {
        breaches.push_back(fmt::format("{}, line {}, {} {}.", *path, name.line,
                                       name.role == Role::import ? "imports" : "uses", name.text));
      }
    }
    for (const auto& wanted : rule.require_functions) {
      if (std::ranges::none_of(
              functions_, [&](auto& name) { return is_call_of(name.first, normal(wanted)); })) {
        breaches.push_back(fmt::format("No function is named {}.", wanted));
      }
    }
    return breaches;
  }

  // Whether it is broken only where the student tries their work out.
  bool is_broken_aside(const Rule& rule, const Part& part, const Submission& submission) const {
    std::size_t count = 0;
    for (const auto& [path, name] : names_) {
      if (breaks(rule, name) &&
          (++count > most_breaches || !is_aside(*path, name.line, part, submission)))
        return false;
    }
    return count > 0;
  }

  bool is_empty = true;

 private:
  // In R, sort.list is another function than list, so only :: divides a name.
  std::string normal(std::string_view name) const {
    return dotted(dots_are_letters_ ? replace_all(name, ".", "․") : name);
  }

  void add(const std::string& path, syntax::Name name) {
    if (name.role == Role::import && name.text.starts_with('.')) return;
    // A macro's body is not parsed.
    static const Pattern called{R"((\w+)\s*\()"};
    if (name.role == Role::reference && has_macros_) {
      for (const auto& match : called.find_all(name.text, 20))
        names_.emplace_back(&path, syntax::Name{Role::call, std::string{match[1]}, name.line});
    }
    name.text = normal(name.text);
    if (name.role == Role::function) ++functions_[name.text];
    if (name.role == Role::method) --functions_[name.text];
    if (name.role == Role::variable) variables_.insert(name.text);
    if (name.role == Role::import)
      imported_[name.text.substr(name.text.rfind('.') + 1)] = name.text;
    if (name.role == Role::alias && !names_.empty())
      imported_[name.text] = names_.back().second.text;
    names_.emplace_back(&path, std::move(name));
  }

  bool breaks(const Rule& rule, const syntax::Name& name) const {
    const std::string first = name.text.substr(0, name.text.find('.'));
    const bool is_import = name.role == Role::import;
    // np.sort is numpy.sort.
    const std::string full = !is_import && imported_.contains(first)
                                 ? imported_.at(first) + name.text.substr(first.size())
                                 : name.text;
    const auto any_of = [&](const std::vector<std::string>& list, auto matches) {
      return std::ranges::any_of(
          list, [&](const std::string& each) { return matches(full, normal(each)); });
    };
    const bool is_in_own_module =
        own_modules_.contains(full) || own_modules_.contains(full.substr(0, full.find('.')));
    if (is_import) {
      return any_of(rule.forbid_imports, is_within) ||
             (rule.allow_imports && !is_in_own_module && !any_of(*rule.allow_imports, is_within));
    }
    // The student's own function or variable of that name is not the one that is forbidden.
    const auto own = functions_.find(name.text);
    if ((own != functions_.end() && own->second > 0) ||
        (is_in_own_module && imported_.contains(first)))
      return false;
    if (name.role == Role::call) {
      // With `using namespace std` or `from heapq import *`, a name stands alone.
      return any_of(rule.forbid_calls, [&](auto& called, const std::string& wanted) {
        return is_call_of(called, wanted) || "std." + called == wanted ||
               std::ranges::any_of(imported_, [&](const auto& each) {
                 return each.second + '.' + called == wanted;
               });
      });
    }
    return name.role == Role::reference && !variables_.contains(name.text) &&
           any_of(rule.forbid_calls, std::equal_to{});
  }

  bool dots_are_letters_;
  bool has_macros_;
  std::vector<std::pair<const std::string*, syntax::Name>> names_;
  std::map<std::string, int> functions_;  // how many of that name are not methods
  std::set<std::string> variables_;
  std::map<std::string, std::string> imported_;
  std::set<std::string> own_modules_;
};

}  // namespace

std::vector<TestResult> judge_rules(const Part& part, const Submission& submission) {
  if (part.rules.empty()) return {};
  const StudentCode code{part, submission};
  std::vector<TestResult> results;
  for (const Rule& rule : part.rules) {
    TestResult& result =
        results.emplace_back(TestResult{.name = rule.name, .max_points = rule.points});
    const auto breaches = code.is_empty ? std::vector<std::string>{"There is no code to judge."}
                                        : code.breaches_of(rule);
    if (breaches.empty()) {
      pass(result);
    } else {
      result.message = excerpt(replace_all(join(breaches, " "), "․", "."));
      if (code.is_broken_aside(rule, part, submission)) {
        result.unsure = true;
        *result.message += " That is in scratch code or a self-test.";
      }
    }
  }
  return results;
}

}  // namespace homeroom::grading
