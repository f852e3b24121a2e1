#include "grading/rules.hpp"

#include <fmt/core.h>

#include <set>

#include "base/text.hpp"
#include "grading/feedback.hpp"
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

class Code {
 public:
  Code(const Part& part, const Files& submission) : dots_are_letters_{part.language->name == "r"} {
    for (const Files* files : {&submission, &part.files}) {
      for (const auto& [path, file] : *files) {
        own_modules_.insert(
            {std::string{file_name_of(path)}, std::string{without_extension(file_name_of(path))}});
        if (path.contains('/')) own_modules_.insert(path.substr(0, path.find('/')));
      }
    }
    for (const auto& [path, file] : submission) {
      if (!part.language->is_source_or_header(path) || part.files.contains(path)) continue;
      is_empty &= trim(file.bytes).empty();
      for (syntax::Name& name : syntax::names_in(file.bytes, part.language->name)) {
        name.text =
            name.role == Role::import && name.text.starts_with('.') ? "" : normal(name.text);
        if (name.role == Role::function) functions_.insert(name.text);
        if (name.role == Role::function || name.role == Role::variable) defined_.insert(name.text);
        if (!name.text.empty()) names_.emplace_back(&path, std::move(name));
      }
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
      if (std::ranges::none_of(functions_,
                               [&](auto& name) { return is_call_of(name, normal(wanted)); })) {
        breaches.push_back(fmt::format("No function is named {}.", wanted));
      }
    }
    return breaches;
  }

  bool is_empty = true;

 private:
  // In R, sort.list is another function than list, so only :: divides a name.
  std::string normal(std::string_view name) const {
    return dotted(dots_are_letters_ ? replace_all(name, ".", "․") : name);
  }

  bool breaks(const Rule& rule, const syntax::Name& name) const {
    const auto any_of = [&](const std::vector<std::string>& list, auto matches) {
      return std::ranges::any_of(
          list, [&](const std::string& each) { return matches(name.text, normal(each)); });
    };
    if (name.role == Role::import) {
      const bool is_own = own_modules_.contains(name.text) ||
                          own_modules_.contains(name.text.substr(0, name.text.find('.')));
      return any_of(rule.forbid_imports, is_within) ||
             (rule.allow_imports && !is_own && !any_of(*rule.allow_imports, is_within));
    }
    // The student's own function or variable of that name is not the one that is forbidden.
    const bool is_foreign = name.role == Role::call
                                ? !functions_.contains(name.text)
                                : name.role == Role::reference && !defined_.contains(name.text);
    return is_foreign && any_of(rule.forbid_calls, is_call_of);
  }

  bool dots_are_letters_;
  std::vector<std::pair<const std::string*, syntax::Name>> names_;
  std::set<std::string> functions_;
  std::set<std::string> defined_;
  std::set<std::string> own_modules_;
};

}  // namespace

std::vector<TestResult> judge_rules(const Part& part, const Files& submission) {
  if (part.rules.empty()) return {};
  const Code code{part, submission};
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
    }
  }
  return results;
}

}  // namespace homeroom::grading
