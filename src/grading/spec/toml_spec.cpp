#include <fmt/core.h>

#include "base/archive.hpp"
#include "base/text.hpp"
#include "grading/spec/criteria.hpp"
#include "grading/spec/formats.hpp"
#include "grading/spec/hidden_suites.hpp"
#include "grading/spec/toml_table.hpp"
#include "grading/toolchain.hpp"

namespace homeroom::grading {
namespace {

fs::path within_bounds(const TomlTable& table, std::string_view key, const fs::path& path,
                       const SpecFiles& reader) {
  if (reader.bounds && !is_inside(path.lexically_normal(), *reader.bounds))
    table.fail(key, "a spec that is uploaded can name no path outside itself",
               "Put the file in the spec's folder, and upload that as a zip.");
  return reader.bounds ? path.lexically_normal() : path;
}

toml::table parse(const fs::path& file, SpecFiles& reader) {
  return parse_toml(reader.text(file), file);
}

const std::string keys_of_whole =
    "title canvas_course_id canvas_assignment_id feedback github_staff ";

class PartReader {
 public:
  PartReader(const TomlTable& top, fs::path folder, SpecFiles& reader)
      : top_{top}, folder_{std::move(folder)}, reader_{reader} {}

  Part read() {
    top_.allow_only(keys_of_whole +
                        "language entry brief starter solution prelude "
                        "files setup image autograder points build run limits tests rules criteria",
                    "the spec");
    if (top_.has("autograder")) return read_with_autograder();
    if (top_.has("points"))
      top_.fail("points", "points at the top is for an autograder",
                "Give each test its own points.");
    part_.language = find_language(top_.text("language").value_or(""));
    if (!top_.has("language") && !top_.has("tests") && !top_.has("rules") &&
        (top_.has("criteria") || top_.has("brief")))
      return read_without_code();
    if (part_.language == nullptr) take_unlisted_language();
    if (top_.has("entry")) part_.entry = inside_path(top_, "entry", *top_.text("entry"));
    part_.build = top_.text("build");
    part_.run = top_.text("run");
    part_.files = files_of(top_);
    if (top_.has("prelude")) part_.prelude = reader_.text(existing(top_, "prelude"));
    if (top_.has("brief")) part_.brief = existing(top_, "brief");
    if (top_.has("starter")) part_.starter = read_starter();
    mention(part_.starter);
    if (top_.has("solution")) read_solution();
    if (const auto script = top_.text("setup")) part_.setup = {*script, part_.files};
    read_image();
    part_.mentions +=
        fmt::format("{}\n{}\n{}\n", part_.entry, part_.build.value_or(""), part_.run.value_or(""));

    if (const auto limits = top_.table("limits")) read_limits(*limits);
    for (const auto& test : top_.tables("tests")) read_test(test);
    keep_hidden_suites_apart(part_);
    for (const auto& rule : top_.tables("rules")) read_rule(rule, part_.language);
    part_.criteria = read_criteria(top_);
    if (part_.tests.empty() && part_.rules.empty() && part_.criteria.empty() && !part_.brief) {
      top_.fail("", "the spec has nothing to grade by", "Add a [[tests]] table.");
    }
    return std::move(part_);
  }

 private:
  Part read_with_autograder() {
    top_.allow_only(keys_of_whole +
                        "autograder points language brief starter "
                        "solution setup image limits rules criteria",
                    "a spec with an autograder");
    auto imported = read_imported(existing(top_, "autograder"), reader_);
    if (!imported)
      top_.fail("autograder", "this is no autograder that Homeroom knows",
                "Name one for Gradescope, Classroom or nbgrader.");
    part_ = std::move(*imported);
    // Classroom's is a whole repository, of which students get what is no test.
    if (part_.has(Test::Kind::step)) {
      for (Files* files : {&part_.starter, &part_.files, &part_.fallback_files})
        leave_out(answers(), existing(top_, "autograder"), "", *files);
    }
    if (top_.has("points") && !part_.has(Test::Kind::autograder))
      top_.fail("points", "this autograder gives its own points", "Leave the key out.");
    if (const auto points = top_.number("points", 0.01, most_points))
      part_.tests.front().points = *points;
    if (top_.has("brief")) part_.brief = existing(top_, "brief");
    if (top_.has("starter")) part_.starter.merge(read_starter());
    if (top_.has("solution")) read_solution();
    if (const auto script = top_.text("setup")) {
      if (!part_.setup) part_.setup.emplace();
      part_.setup->script.insert(0, *script + '\n');
    }
    read_image();
    if (const auto limits = top_.table("limits")) change_limits(*limits);
    part_.language_of_rules = find_language(top_.text("language").value_or(""));
    for (const auto& rule : top_.tables("rules")) read_rule(rule, part_.language_of_rules);
    std::ranges::move(read_criteria(top_), std::back_inserter(part_.criteria));
    return std::move(part_);
  }

  void read_image() {
    const auto image = top_.text("image");
    if (!image) return;
    const bool is_path =
        is_archive_name(*image) || image->starts_with('.') || image->starts_with('/');
    set_image(part_, is_path ? fs::absolute(existing(top_, "image")).generic_string() : *image);
    reader_.count("image", part_.image_digest);
  }

  // Its files are known by the extensions of those that the spec names.
  void take_unlisted_language() {
    const std::string name = one_line(top_.text("language").value_or(""));
    const auto tests = top_.tables("tests");
    const bool has_only_suites =
        !tests.empty() &&
        std::ranges::all_of(tests, [](const TomlTable& test) { return test.has("command"); });
    if (name.empty() || (!top_.has("run") && !has_only_suites && !tests.empty()))
      top_.fail("language", "language is missing or unknown",
                "Set it to one of " + language_names() + ". Any other name needs run, or a suite.");
    std::string named = fmt::format("{} {} {}", top_.text("entry").value_or(""),
                                    top_.text("build").value_or(""), top_.text("run").value_or(""));
    for (const char* key : {"solution", "starter"}) {
      for (const auto& [path, file] :
           top_.has(key) ? SpecFiles{}.tree(existing(top_, key), "") : Files{})
        named += ' ' + path;
    }
    static const Pattern extension{R"([\w*]\.([A-Za-z]\w{0,9})\b)"};
    std::vector<std::string> extensions;
    for (const auto& match : extension.find_all(named)) {
      const std::string each = ascii_lower(match[1]);
      if (!one_of(each,
                  {"md", "txt", "csv", "pdf", "json", "xml", "in", "out", "o", "jar", "exe"}) &&
          (each != "sh" || name.ends_with("sh") || ascii_lower(name) == "shell"))
        add_once(extensions, {each});
    }
    part_.unlisted_language =
        std::make_shared<Language>(other_language(name, std::move(extensions)));
    part_.language = part_.unlisted_language.get();
  }

  Part read_without_code() {
    top_.allow_only(keys_of_whole + "brief criteria", "a spec with no language");
    if (top_.has("brief")) part_.brief = existing(top_, "brief");
    part_.criteria = read_criteria(top_);
    return std::move(part_);
  }

  fs::path existing(const TomlTable& table, std::string_view key,
                    const std::string& name = "") const {
    const fs::path path = within_bounds(
        table, key, folder_ / replace_all(name.empty() ? *table.text(key) : name, "\\", "/"),
        reader_);
    if (!fs::exists(path))
      table.fail(key, Message{path} + " does not exist", "Paths start at the spec's own folder.");
    return path;
  }

  static std::string inside_path(const TomlTable& table, std::string_view key,
                                 const std::string& name) {
    const auto path = portable_path(name);
    if (!path)
      table.fail(key, name + " leads out of the submission's folder",
                 "Use a relative path without \"..\".");
    return *path;
  }

  void mention(const Files& files) {
    for (const auto& [path, file] : files) part_.mentions += path + '\n';
  }

  // What no submission may see, though it lies in a folder of `files`.
  std::vector<fs::path> answers() const {
    std::vector<fs::path> paths{folder_ / "homeroom.toml"};
    if (top_.has("solution")) paths.push_back(existing(top_, "solution"));
    for (const auto& test : top_.tables("tests")) {
      if (test.has("cases")) paths.push_back(existing(test, "cases"));
    }
    return paths;
  }

  Files files_of(const TomlTable& table) {
    Files files;
    for (const auto& name : table.texts("files")) {
      // What is kept outside the spec's folder arrives under its own name alone.
      const fs::path path = existing(table, "files", name);
      const std::string as =
          fs::equivalent(path, folder_ / ".")
              ? ""
              : portable_path(name).value_or(fs::canonical(path).filename().generic_string());
      Files found = reader_.tree(path, as);
      leave_out(answers(), path, as, found);
      files.merge(found);
    }
    return files;
  }

  // `found` was read from `root`, under the name `as`.
  static void leave_out(const std::vector<fs::path>& secrets, const fs::path& root,
                        const std::string& as, Files& found) {
    for (const fs::path& secret : secrets) {
      const std::string inside = fs::weakly_canonical(fs::absolute(secret))
                                     .lexically_relative(fs::canonical(root))
                                     .generic_string();
      if (inside.starts_with("..")) continue;
      const std::string prefix =
          std::string{trim((fs::path{as} / inside).lexically_normal().generic_string(), "/")};
      const bool keeps_data = inside == ".";  // cases, with files that they name beside them
      std::erase_if(found, [&](const auto& each) {
        return keeps_data ? is_case_file(each.first)
                          : each.first == prefix || each.first.starts_with(prefix + '/');
      });
    }
  }

  Files read_starter() {
    const fs::path root = existing(top_, "starter");
    Files starter = reader_.tree(root, "");
    std::vector<fs::path> secrets = answers();
    // In the spec's own folder, whatever another key names is the staff's.
    if (fs::equivalent(root, folder_ / ".")) {
      std::vector<TomlTable> tables = top_.tables("tests");
      tables.push_back(top_);
      for (const TomlTable& table : tables) {
        for (const auto& name : table.texts("files"))
          secrets.push_back(existing(table, "files", name));
      }
      for (const char* key : {"brief", "prelude", "autograder"}) {
        if (top_.has(key)) secrets.push_back(existing(top_, key));
      }
    }
    leave_out(secrets, root, "", starter);
    return starter;
  }

  void read_solution() {
    part_.solution = reader_.tree(existing(top_, "solution"), "");
    mention(*part_.solution);
  }

  void read_limits(const TomlTable& table) {
    table.allow_only("cpu_seconds wall_seconds memory_mb output_mb processes disk_mb", "[limits]");
    limits_ = {.cpu_seconds = table.number("cpu_seconds", 0.01, 3600).value_or(limits_.cpu_seconds),
               .wall_seconds = table.number("wall_seconds", 0.01, 7200),
               .memory_mb = table.number("memory_mb", 16, 65536).value_or(limits_.memory_mb),
               .output_mb = table.number("output_mb", 0.001, 1024).value_or(limits_.output_mb),
               .processes = table.number("processes", 1, 1024).value_or(limits_.processes)};
    part_.disk_mb =
        static_cast<std::size_t>(table.number("disk_mb", 16, 65536).value_or(part_.disk_mb));
  }

  // An autograder keeps its own tool's limits, but for those that are given.
  void change_limits(const TomlTable& table) {
    read_limits(table);
    const sandbox::Limits given = sandbox_limits(limits_, nullptr);
    for (Test& test : part_.tests) {
      sandbox::Limits& own = test.limits;
      if (table.has("cpu_seconds") || table.has("wall_seconds")) {
        own.cpu_seconds = table.has("cpu_seconds") ? given.cpu_seconds : given.wall_seconds;
        own.wall_seconds = limits_.wall_seconds.value_or(given.cpu_seconds);
      }
      if (table.has("memory_mb")) own.memory_bytes = given.memory_bytes;
      if (table.has("output_mb")) own.output_bytes = given.output_bytes;
      if (table.has("processes")) own.processes = given.processes;
    }
  }

  static Comparison comparison_of(const TomlTable& table) {
    static const std::map<std::string, Compare> modes{{"exact", Compare::exact},
                                                      {"trimmed", Compare::trimmed},
                                                      {"tokens", Compare::tokens},
                                                      {"contains", Compare::contains},
                                                      {"regex", Compare::regex}};
    const std::string mode = ascii_lower(table.text("compare").value_or("trimmed"));
    if (!modes.contains(mode))
      table.fail("compare", "compare is unknown", "Use exact, trimmed, tokens, contains or regex.");
    return {modes.at(mode), table.number("tolerance", 0, 1e15)};
  }

  void read_test(const TomlTable& table) {
    const std::string common = "name points hidden files ";
    const std::string judged = common + "compare tolerance ";
    Test test{.name = one_line(table.text("name").value_or("")),
              .points = table.number("points", 0, most_points).value_or(1),
              .hidden = table.flag("hidden").value_or(false),
              .files = files_of(table),
              .limits = sandbox_limits(limits_, part_.language),
              .input = table.text("stdin").value_or(""),
              .output = table.text("stdout"),
              .comparison = comparison_of(table),
              .before = table.text("before").value_or(""),
              .args = table.texts("args"),
              .exit_code = table.number("exit_code", 0, 255).transform([](double code) {
                return static_cast<int>(code);
              }),
              .errors = table.text("stderr")};
    if (table.has("cases")) {
      const bool are_calls = table.flag("calls").value_or(false);
      table.allow_only(judged + (are_calls ? "cases calls before" : "cases calls args exit_code"),
                       "a folder of cases");
      if (are_calls) make_call(table, test);
      auto cases = read_cases(existing(table, "cases"), test, reader_);
      for (Test& each : cases) {
        if (table.has("points")) each.points /= static_cast<double>(cases.size());
        add(table, std::move(each));
      }
      return;
    }
    if (table.has("call")) {
      table.allow_only(judged + "call expect raises before stdin stdout", "a call test");
      read_call(table, test);
    } else if (table.has("command") || table.has("junit")) {
      table.allow_only(common + "command junit expected weights", "a suite");
      read_suite(table, test);
    } else {
      table.allow_only(judged + "args stdin stdout stderr exit_code output_files",
                       "a program test");
      read_program(table, test);
    }
    if (test.name.empty()) test.name = fmt::format("Test {}", part_.tests.size() + 1);
    add(table, std::move(test));
  }

  void add(const TomlTable& table, Test test) {
    if (const auto fault = test.comparison.fault_in(test.output.value_or("")))
      table.fail("stdout", *fault, "Correct the pattern.");
    part_.tests.push_back(std::move(test));
  }

  void make_call(const TomlTable& table, Test& test) const {
    test.kind = Test::Kind::call;
    if (part_.language->calls.empty()) {
      table.fail("call", part_.language->title + " has no call tests",
                 "Use a program test, or a suite.");
    }
  }

  void read_call(const TomlTable& table, Test& test) const {
    make_call(table, test);
    test.call = *table.text("call");
    test.expect = table.text("expect");
    test.raises = table.text("raises");
    if ((test.expect && test.raises) || (!test.expect && !test.raises && !test.output)) {
      table.fail("call", "a call test needs expect or raises, and not both",
                 "Add one, as in expect = \"2\"; stdout alone will do too.");
    }
    if (test.name.empty()) test.name = shorten(one_line(test.call), 80);
  }

  void read_program(const TomlTable& table, Test& test) const {
    if (const auto files = table.table("output_files")) {
      for (const auto& name : files->keys())
        test.output_files[inside_path(*files, name, name)] = *files->text(name);
    }
    if (!test.output && !test.errors && test.output_files.empty() && !table.has("exit_code")) {
      table.fail("", "this test checks nothing",
                 "Give it stdout, stderr, output_files or exit_code; or call, cases or command.");
    }
  }

  void read_suite(const TomlTable& table, Test& test) {
    if (!table.has("command"))
      table.fail("", "a suite needs a command", "Add the one that runs its tests.");
    test.kind = Test::Kind::suite;
    test.command = *table.text("command");
    if (const auto report = table.text("junit")) {
      // A pattern is checked as the path that it would be without its stars.
      const std::string plain = inside_path(table, "junit", replace_all(*report, "*", "x"));
      test.junit = report->contains('*') ? *report : plain;
    } else if (!uses_build_tool(test.command)) {
      table.fail("", "this suite needs both command and junit",
                 "Set junit to the XML report that the command writes. Only Maven, Gradle, go test "
                 "and cargo test need none.");
    }
    if (const auto weights = table.table("weights")) {
      for (const std::string& name : weights->keys())
        test.weights[name] = *weights->number(name, 0, most_points);
    }
    test.cases = table.texts("expected");
    part_.mentions += test.command + '\n';
  }

  void read_rule(const TomlTable& table, const Language* language) {
    if (language == nullptr || !language->has_grammar)
      table.fail("", "rules need a language that Homeroom can parse",
                 "Set language to one of " + language_names() + '.');
    table.allow_only("name points forbid_calls forbid_imports allow_imports require_functions",
                     "a rule");
    Rule rule{.name = one_line(
                  table.text("name").value_or(fmt::format("Rule {}", part_.rules.size() + 1))),
              .points = table.number("points", 0, most_points).value_or(1),
              .forbid_calls = table.texts("forbid_calls"),
              .forbid_imports = table.texts("forbid_imports"),
              .require_functions = table.texts("require_functions")};
    if (table.has("allow_imports")) rule.allow_imports = table.texts("allow_imports");
    if (rule.forbid_calls.empty() && rule.forbid_imports.empty() &&
        rule.require_functions.empty() && !rule.allow_imports) {
      table.fail("", "this rule checks nothing",
                 "Give it forbid_calls, forbid_imports, allow_imports or require_functions.");
    }
    part_.rules.push_back(std::move(rule));
  }

  const TomlTable& top_;
  fs::path folder_;
  SpecFiles& reader_;
  SpecLimits limits_;
  Part part_;
};

}  // namespace

void read_toml_spec(const fs::path& file, SpecFiles& reader, Spec& spec) {
  const toml::table document = parse(file, reader);
  const TomlTable top{document, file};
  spec.states_title = top.text("title").has_value();
  spec.title = one_line(top.text("title").value_or(spec.title));
  for (const auto& [key, id] : {std::pair{"canvas_course_id", &spec.canvas_course_id},
                                {"canvas_assignment_id", &spec.canvas_assignment_id}}) {
    *id = document[key].value_exact<std::int64_t>();
    if (top.has(key) && !*id)
      top.fail(key, "the id must be a whole number", "Copy it from the assignment's address.");
  }
  if (const auto feedback = top.table("feedback")) {
    feedback->allow_only("per_day minutes_apart", "[feedback]");
    spec.feedback_limit = {feedback->number("per_day", 1, 1e6),
                           feedback->number("minutes_apart", 0, 1e6)};
  }
  spec.github_staff = top.texts("github_staff");
  if (!top.has("parts"))
    return spec.parts.push_back(PartReader{top, file.parent_path(), reader}.read());

  top.allow_only(keys_of_whole + "language brief parts", "a spec of several parts");
  if (top.has("brief"))
    spec.brief = within_bounds(top, "brief", file.parent_path() / *top.text("brief"), reader);
  for (const auto& name : top.texts("parts")) {
    const fs::path place = within_bounds(top, "parts", file.parent_path() / name, reader);
    if (const fs::path inner = place / "homeroom.toml";
        fs::is_directory(place) && fs::exists(inner)) {
      toml::table part = parse(inner, reader);
      if (top.has("language")) part.insert("language", *top.text("language"));
      spec.parts.push_back(PartReader{TomlTable{part, inner}, inner.parent_path(), reader}.read());
    } else if (auto imported = read_imported(place, reader)) {
      spec.parts.push_back(std::move(*imported));
    } else {
      top.fail("parts", Message{inner} + " does not exist",
               "Give each part a folder with its own spec, or an autograder.");
    }
    const std::string_view own = file_name_of(trim(name, "/"));
    spec.parts.back().name = portable_name(fs::is_directory(place) ? own : without_extension(own));
  }
  for (Part& part : spec.parts) {
    for (const Part& other : spec.parts) {
      if (&other != &part) part.siblings.emplace_back(other.name, other.entry);
    }
  }
  if (spec.parts.empty()) top.fail("parts", "parts is empty", "List the parts' folders.");
}

}  // namespace homeroom::grading
