// Grades one submission at a time, in sandboxes of its own. One for each thread.
#pragma once
#include <map>
#include <memory>
#include <set>

#include "base/settings.hpp"
#include "grading/environments.hpp"
#include "grading/intake/submission.hpp"
#include "grading/quick_build.hpp"
#include "grading/result.hpp"
#include "grading/runners/runners.hpp"

namespace homeroom::grading {

class Grader {
 public:
  Grader(const Spec& spec, const Host& host) : spec_{spec}, host_{host} {}

  // Throws on any fault that is not the student's. `earlier` is a report on the same files with the
  // same toolchain, whose tests are not run again unless they have changed.
  TestReport grade(const Submission& submission, const TestReport& earlier = {});
  void grade_part(const Part& part, const Submission& handed_in, const TestReport& earlier,
                  TestReport& result);
  sandbox::Sandbox& sandbox_for(const Part& part, const std::vector<std::string>& preloaded = {});

 private:
  void in_cell(const Part& part, const std::function<void(sandbox::Cell&)>& work,
               const std::vector<std::string>& preloaded = {});
  sandbox::System system_for(const Part& part) const;
  void require_ipython(const Part& part);
  void run_tests(const Part& part, const Submission& submission, const TestReport& earlier,
                 TestReport& result);
  Flags flags_of_work_set_aside(const Part& part, const Submission& handed_in,
                                const Submission& submission, std::span<const TestResult> tests);
  void run_imported(const Part& part, const Submission& submission, TestReport& result);
  LibraryCost cost_of_libraries(const Part& part, const Submission& submission);
  void test_program(const Part& part, const Submission& submission, const TestReport& earlier,
                    TestReport& result);

  const Spec& spec_;
  const Host& host_;
  std::map<std::string, std::unique_ptr<sandbox::Sandbox>> sandboxes_;
  std::vector<std::string> warm_keys_;  // of those, the latest used last
  std::map<std::string, QuickBuilder> builders_;
  std::map<std::string, LibraryCost> library_costs_;
  std::set<std::string> parts_with_ipython_;
};

// Writes the student's files and then the staff's, builds, and takes the snapshot that tests start
// from. Returns the compiler's words if the build fails.
std::optional<std::string> set_up(Workbench& bench, const Submission& submission,
                                  QuickBuilder* quick = nullptr);

}  // namespace homeroom::grading
