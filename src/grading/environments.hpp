// What a spec's setup installed, kept by its content so that specs with the same setup share it.
#pragma once
#include "base/clock.hpp"
#include "base/described.hpp"
#include "base/settings.hpp"
#include "grading/spec/spec.hpp"

namespace homeroom::grading {

// What a part's sandbox shows of this machine.
struct Host {
  std::filesystem::path data_folder;
  std::filesystem::path image_folder;
  std::vector<std::filesystem::path> hidden;
  std::string debian_mirror;
  std::vector<std::string> mirrors;
  // Set for an upload to a server, which prepares it unasked and with public hosts alone.
  std::optional<std::int64_t> uploader;
  bool is_downloading = false;  // for a solution, which then has the network

  static Host from(const Settings& settings, std::vector<std::filesystem::path> also_hidden);
  sandbox::System system_for(const Part& part) const;
};

// Runs its setup again, and throws if that fails.
sandbox::SetupReport prepare(const Spec& spec, const Part& part, const Host& host,
                             const Progress& progress);
// Prepares it only if that has not been done, and either needs no network or is for an upload.
void require_prepared(const Spec& spec, const Part& part, const Host& host,
                      const Progress& progress);
// Of the solutions whose downloads it holds, in order.
std::string solutions_fetched_for(const Part& part, const Host& host);
void note_fetched(const Part& part, const Host& host, const std::string& solution_digest);
// So that the spec is refused until it is prepared again.
void note_unfit(const Spec& spec, const Part& part, const Host& host, const std::string& cause);

struct Environment {
  std::string id;
  std::string kind;  // "setup", or "system" for a base or an image
  std::string title;
  std::optional<std::int64_t> user_id;
  Instant used_at;
  std::filesystem::path folder;
};
BOOST_DESCRIBE_STRUCT(Environment, (), (id, kind, title, user_id, used_at, folder))
// The one used last comes first.
std::vector<Environment> environments_of(const Host& host);
void remove_environment(const Environment& environment);

}  // namespace homeroom::grading
