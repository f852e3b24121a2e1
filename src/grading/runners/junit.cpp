#include "grading/runners/junit.hpp"

#include <pugixml.hpp>

#include <set>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::grading {

std::optional<std::vector<JunitCase>> read_junit(std::string_view report) {
  // A report may hold what the code printed or threw.
  const std::size_t start = report.find("<?xml");
  const std::string xml = replace_all(report.substr(start == std::string_view::npos ? 0 : start),
                                      std::string_view{"\0", 1}, "");
  pugi::xml_document document;
  if (!document.load_buffer(xml.data(), xml.size()) ||
      !one_of(document.document_element().name(), {"testsuites", "testsuite"})) {
    return std::nullopt;
  }
  std::vector<JunitCase> cases;
  for (const auto& found : document.select_nodes("//testcase")) {
    const pugi::xml_node node = found.node();
    const pugi::xml_node problem =
        node.child("failure") ? node.child("failure") : node.child("error");
    const pugi::xml_node said = problem ? problem : node.child("skipped");
    // GoogleTest marks a disabled case by attributes alone.
    const bool skipped = node.child("skipped") || one_of(node.attribute("status").value(),
                                                         {"notrun", "skipped", "disabled"});
    const std::string_view details = trim(said.text().get());
    // Node.js gives every case the class "test", and tells them apart by their suites alone.
    std::string class_name = one_line(node.attribute("classname").value());
    if (class_name == "test") {
      class_name.clear();
      for (auto suite = node.parent(); suite.attribute("name") && class_name.size() < 200;
           suite = suite.parent()) {
        class_name = one_line(suite.attribute("name").value()) +
                     (class_name.empty() ? "" : '.' + class_name);
      }
    }
    cases.push_back({class_name, one_line(node.attribute("name").value()),
                     problem   ? JunitCase::Verdict::failed
                     : skipped ? JunitCase::Verdict::skipped
                               : JunitCase::Verdict::passed,
                     std::string{details.empty() ? said.attribute("message").value() : details}});
  }
  return cases;
}

std::vector<JunitCase> read_printed_cases(std::string_view output) {
  using enum JunitCase::Verdict;
  static const Pattern line{
      R"((?m)^ *--- (PASS|FAIL|SKIP): (\S+) \(|^test (.+) \.\.\. (ok|FAILED|ignored)\b)"};
  std::vector<JunitCase> cases;
  std::set<std::string> parents;
  for (const auto& match : line.find_all(output, 10'000)) {
    const bool is_go = !match[1].empty();
    const std::string_view verdict = match[is_go ? 1 : 4];
    const std::string name = one_line(match[is_go ? 2 : 3]);
    cases.push_back({"", name,
                     one_of(verdict, {"PASS", "ok"}) ? passed
                     : verdict.starts_with("FAIL")   ? failed
                                                     : skipped});
    for (auto end = name.find('/'); is_go && end != std::string::npos;
         end = name.find('/', end + 1))
      parents.insert(name.substr(0, end));
  }
  std::erase_if(cases, [&](const JunitCase& each) { return parents.contains(each.name); });
  constexpr std::size_t most_explained = 50;
  std::size_t explained = 0;
  for (JunitCase& each : cases) {
    if (each.verdict != failed || ++explained > most_explained) continue;
    for (const std::string& heading :
         {"=== RUN   " + each.name + '\n', "---- " + each.name + " stdout ----\n"}) {
      if (const auto start = output.find(heading); start != std::string_view::npos) {
        const auto rest = output.substr(start + heading.size() - 1, 2000);
        each.message = trim(rest.substr(
            0, std::min({rest.find("\n=== "), rest.find("\n---"), rest.find("\nfailures:")})));
      }
    }
  }
  return cases;
}

}  // namespace homeroom::grading
