#include "grading/run.hpp"

#include <fmt/core.h>

#include "base/codec.hpp"
#include "base/crypto.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "base/url.hpp"
#include "grading/feedback.hpp"
#include "grading/preflight.hpp"
#include "store/queries.hpp"
#include "tasks/task.hpp"

namespace homeroom::grading {
namespace {

std::string_view sql(std::string_view name) { return store::query("grading/run.sql", name); }

// Keeps one run's results. They are written a few times a second, since each write waits for the
// disk.
class Ledger {
 public:
  Ledger(store::Database& database, store::Owner owner, tasks::Task& task, bool reuses_results)
      : database_{database},
        task_{task},
        key_{{"owner_id", owner.id}, {"run_id", task.id()}, {"any_run", reuses_results ? 1 : 0}} {}

  std::optional<SubmissionResult> find(const std::string& digest) {
    store::Parameters row = key_;
    row["digest"] = digest;
    const auto rows = database_.run(sql("find"), row);
    if (rows.empty()) return std::nullopt;
    return from_json<SubmissionResult>(parse_json(rows[0].text("result")).value());
  }

  void add(const SubmissionResult& result, const std::string& digest) {
    store::Parameters row = key_;
    row["submission_id"] = result.id;
    row["digest"] = result.status == Status::not_graded ? store::Value{} : digest;
    row["result"] = compact_json(to_json(result));
    const std::lock_guard lock{mutex_};
    unsaved_.push_back(std::move(row));
  }

  void save() {
    std::vector<store::Parameters> rows;
    {
      const std::lock_guard lock{mutex_};
      rows.swap(unsaved_);
    }
    if (rows.empty()) return;
    task_.lease().while_held([&] {
      for (const auto& row : rows) database_.run(sql("save"), row);
    });
  }

 private:
  store::Database& database_;
  tasks::Task& task_;
  store::Parameters key_;
  std::mutex mutex_;
  std::vector<store::Parameters> unsaved_;
};

std::string digest_of(const std::string& conditions, const Handin& handin,
                      const Submission& submission) {
  std::string all = fmt::format("{}\n{}\n{}\n{}\n{}", conditions, handin.id, handin.name,
                                handin.is_late, join(submission.flags, "\n"));
  for (const auto& [path, file] : submission.files)
    all += fmt::format("\n{}\n{}{}", path, sha256_hex(file.bytes), file.executable);
  return sha256_hex(all);
}

double possible_points(const Spec& spec) {
  double points = 0;
  for (const Part& part : spec.parts) {
    for (const Test& test : part.tests) points += test.points;
    for (const Rule& rule : part.rules) points += rule.points;
    for (const Criterion& criterion : part.criteria) points += criterion.points;
  }
  return points;
}

std::vector<std::string> warnings_about(const Spec& spec) {
  const bool shares_process = std::ranges::any_of(spec.parts, [](const Part& part) {
    return part.language == nullptr || part.has(Test::Kind::suite);
  });
  if (!shares_process) return {};
  return {
      "These tests share a process or a folder with the student's code, which could read them or "
      "forge their result. Call and program tests do not."};
}

class ClassGrader {
 public:
  ClassGrader(const Spec& spec, const Toolchain& toolchain, const Roster& roster, Ledger& ledger,
              Run& run, const Progress& progress)
      : spec_{spec},
        toolchain_{toolchain},
        roster_{roster},
        ledger_{ledger},
        run_{run},
        progress_{progress},
        // Another build of Homeroom may grade differently.
        conditions_{sha256_hex(
            fmt::format("{} {} {}", spec.digest, toolchain.fingerprint, build_identity()))} {
    run_.submissions.resize(roster.handins.size());
  }

  void work(Grader& grader) {
    for (auto index = next_++; index < roster_.handins.size(); index = next_++) {
      const std::string digest = grade(grader, roster_.handins[index], run_.submissions[index]);
      ledger_.add(run_.submissions[index], digest);
      progress_({"Grading", ++done_, roster_.handins.size()});
    }
  }

  void stop() { next_ = roster_.handins.size(); }
  std::atomic<std::int64_t> reused = 0;

 private:
  // Returns the digest of what was graded.
  std::string grade(Grader& grader, const Handin& handin, SubmissionResult& result) {
    SubmissionResult blank{.id = handin.id};
    if (!handin.name.empty()) blank.name = handin.name;
    if (handin.is_from_canvas) blank.late = handin.is_late;
    try {
      if (toolchain_.missing) throw Error{Code::unavailable, {*toolchain_.missing, ""}};
      const Submission submission = unpack(handin);
      std::string digest = digest_of(conditions_, handin, submission);
      if (auto known = ledger_.find(digest)) {
        result = std::move(*known);
        ++reused;
      } else {
        result = blank;
        grader.grade(submission, result);
      }
      return digest;
    } catch (const std::exception& failure) {
      const Error error = as_error(failure);
      result = blank;
      result.status = Status::not_graded;
      result.max_score = possible_points(spec_);
      result.reason =
          excerpt(trim(fmt::format("{}. {}", trim(error.what(), ". \n"), error.remedy())), 3000);
      return "";
    }
  }

  const Spec& spec_;
  const Toolchain& toolchain_;
  const Roster& roster_;
  Ledger& ledger_;
  Run& run_;
  const Progress& progress_;
  std::string conditions_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> done_ = 0;
};

// Removes a folder when the run ends, and what a run that was killed left in it.
struct Scratch {
  explicit Scratch(fs::path folder) : path{std::move(folder)} { fs::remove_all(path); }
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
  fs::path path;
};

}  // namespace

Run grade_class(const RunRequest& request, const Settings& settings, store::Database& database,
                const Progress& progress) {
  Spec spec = load_spec(request.spec);
  const fs::path submissions = fs::weakly_canonical(fs::absolute(request.submissions));
  const Host host = Host::from(
      settings, {spec.path.has_extension() ? spec.path.parent_path() : spec.path, submissions});

  const store::Owner owner = store::find_or_add_owner(database, "", 0);
  const std::string subject = "grade " + percent_encode(spec.path.string(), "/") + ' ' +
                              percent_encode(submissions.string(), "/");
  tasks::Task task{database, owner, subject,
                   json::object{{"reuses_results", request.reuses_results}}, progress};
  Run run{.run_id = task.id(),
          .title = spec.title,
          .canvas_assignment_id = spec.canvas_assignment_id,
          .warnings = warnings_about(spec)};
  task.run([&] {
    progress("Reading the submissions");
    const Scratch scratch{host.data_folder / "unpacked" / task.id()};
    const Roster roster = read_roster(request.submissions, scratch.path, spec.path);
    run.has_canvas_ids = roster.has_canvas_ids;

    Grader first{spec, host};
    const Toolchain toolchain = preflight(spec, roster.handins.size(), host, first, progress);
    Ledger ledger{database, owner, task, request.reuses_results};
    ClassGrader class_grader{spec, toolchain, roster, ledger, run, progress};
    std::vector<std::future<void>> workers;
    workers.push_back(in_background([&] { class_grader.work(first); }));
    while (workers.size() < std::min(request.jobs, roster.handins.size())) {
      workers.push_back(in_background([&] {
        Grader own{spec, host};
        class_grader.work(own);
      }));
    }
    try {
      for (auto& worker : workers) {
        while (worker.wait_for(std::chrono::milliseconds{250}) != std::future_status::ready)
          ledger.save();
        worker.get();
      }
    } catch (...) {
      class_grader.stop();
      throw;
    }
    ledger.save();
    run.reused = class_grader.reused;
    return json::object{{"title", run.title}, {"submissions", run.submissions.size()}};
  });
  return run;
}

}  // namespace homeroom::grading
