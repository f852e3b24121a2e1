#include "grading/environments.hpp"

#include <fmt/format.h>

#include "base/archive.hpp"
#include "base/crypto.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/url.hpp"
#include "grading/feedback.hpp"
#include "sandbox/upkeep.hpp"

namespace homeroom::grading {
namespace {

// It holds a title, and is written at each use.
constexpr char use_file[] = "used-by";
constexpr char fetched_prefix[] = "fetched-";
constexpr char unfit_prefix[] = "unfit-";
constexpr std::size_t most_for_an_uploader = 20;

// In place, since a folder's own time says when it was prepared.
void note_use(const fs::path& folder, const std::string& title) {
  const auto prepared_at = fs::last_write_time(folder);
  replace_file(folder / use_file, title);
  fs::last_write_time(folder, prepared_at);
}

std::string source_of_image(const Part& part, const Host& host) {
  if (!part.image_digest.empty()) {
    ArchiveReader archive{fs::path{*part.image}};
    while (const auto entry = archive.next()) {
      if (one_of(entry->path, {"manifest.json", "./manifest.json"}))
        return "docker-archive:" + *part.image;
    }
    return "oci-archive:" + *part.image;
  }
  const auto names = split(*part.image, "/");
  const std::string registry =
      names.size() > 1 &&
              (names[0].contains('.') || names[0].contains(':') || names[0] == "localhost")
          ? names[0]
          : "docker.io";
  if (host.uploader && !one_of(registry, {"docker.io", "ghcr.io", "quay.io"}) &&
      std::ranges::count(host.mirrors, registry) == 0)
    throw Error{Code::not_allowed,
                {"This server takes no image from " + registry,
                 "Use docker.io, ghcr.io or quay.io, or have its operator add that to "
                 "{HOMEROOM_PACKAGE_MIRRORS}."}};
  return "docker://" + *part.image;
}

sandbox::SetupReport run_setup_of(const Spec& spec, const Part& part, const Host& host,
                                  bool is_online, const Progress& progress) {
  Host connected = host;
  connected.is_downloading = is_online;
  if (const auto base = host.system_for(part).base; base && !fs::exists(*base)) {
    part.image->empty()
        ? sandbox::make_debian(*base, host.debian_mirror, progress)
        : sandbox::unpack_image(*base, source_of_image(part, host), !host.uploader, progress);
  }
  const sandbox::System system = connected.system_for(part);
  progress("Running the setup");
  sandbox::SetupReport report = sandbox::run_setup(*part.setup, system, progress);
  if (report.succeeded) note_use(*system.prepared, spec.title);
  return report;
}

// R only warns, and a pipe hides a download's failure.
bool may_fail_quietly_offline(const std::string& script) {
  static const Pattern download{
      R"((?m)^[^#\n]*(https?://|install\.packages|install_github|(pip3?|apt|apt-get|npm) .*install.*\|))"};
  return download.found_in(script);
}

void make_room_for_uploader(const Host& host) {
  std::size_t count = 0;
  for (const Environment& each : environments_of(host)) {
    if (each.user_id == host.uploader && ++count >= most_for_an_uploader) remove_environment(each);
  }
}

}  // namespace

Host Host::from(const Settings& settings, std::vector<fs::path> also_hidden) {
  const fs::path data = fs::absolute(settings.data_folder());
  Host host{data, fs::absolute(settings.folder("HOMEROOM_IMAGE_DIR").value_or(data / "images")),
            std::move(also_hidden),
            std::string{trim(settings.text("HOMEROOM_DEBIAN_MIRROR").value(), "/ ")},
            settings.list("HOMEROOM_PACKAGE_MIRRORS")};
  if (const auto url = Url::parse(host.debian_mirror))
    host.mirrors.push_back(url->origin.substr(url->origin.find("//") + 2));
  host.hidden.insert(host.hidden.end(),
                     {data, "/usr/src", ".env", settings.get("HOME").value_or("/")});
  for (const auto& path : split(settings.get("HOMEROOM_SANDBOX_HIDE").value_or(""), ":"))
    host.hidden.emplace_back(path);
  return host;
}

sandbox::System Host::system_for(const Part& part) const {
  sandbox::System system{.hidden = hidden, .mirrors = mirrors};
  if (!part.setup) return system;
  if (is_downloading)
    system.network = uploader ? sandbox::Network::public_only : sandbox::Network::open;
  const std::string owner = uploader ? fmt::format("user{}-", *uploader) : "";
  std::string inputs = sha256_hex(part.setup->script);
  for (const auto& [path, file] : part.setup->files)
    inputs += sha256_hex(path) + sha256_hex(file.bytes);
  if (part.image) {
    const std::string base =
        sha256_hex(part.image->empty()         ? sandbox::debian_recipe() + debian_mirror
                   : part.image_digest.empty() ? *part.image
                                               : part.image_digest)
            .substr(0, 24);
    system.base = image_folder / (part.image->empty() ? base : owner + base);
    // Its changes fit only the very system that they were made on.
    std::error_code absent;
    inputs +=
        base + fmt::to_string(fs::last_write_time(*system.base, absent).time_since_epoch().count());
  }
  system.prepared = data_folder / "prepared" / (owner + sha256_hex(inputs).substr(0, 24));
  return system;
}

sandbox::SetupReport prepare(const Spec& spec, const Part& part, const Host& host,
                             const Progress& progress) {
  sandbox::SetupReport report = run_setup_of(spec, part, host, true, progress);
  if (report.succeeded) return report;
  const std::string_view log = trim(report.log);
  throw Error{
      Code::invalid_input,
      {"The setup failed, so nothing was kept or graded. Its log ends: " +
           log_excerpt(log.substr(log.size() - std::min<std::size_t>(log.size(), 1500)), 1500),
       "Correct it, and try again."}};
}

void require_prepared(const Spec& spec, const Part& part, const Host& host,
                      const Progress& progress) {
  if (!part.setup) return;
  if (!fs::exists(*host.system_for(part).prepared)) {
    if (host.uploader) {
      make_room_for_uploader(host);
      prepare(spec, part, host, progress);
    } else if (may_fail_quietly_offline(part.setup->script) ||
               !run_setup_of(spec, part, host, false, progress).succeeded) {
      throw Error{
          Code::invalid_input,
          {"The spec's setup installs something, and has not been run since it last changed, so "
           "nothing was graded",
           compose(
               "Run {homeroom prepare} on {} once. It uses the network, which grading never does.",
               spec.path)}};
    }
  }
  const sandbox::System system = host.system_for(part);
  if (const fs::path cause = *system.prepared / (unfit_prefix + spec.digest); fs::exists(cause))
    throw Error{Code::invalid_input,
                {read_file(cause, limits::megabyte),
                 "Nothing was graded. Once that is mended, run {homeroom prepare} again."}};
  note_use(*system.prepared, spec.title);
  if (system.base)
    note_use(*system.base,
             part.image->empty() ? "Debian 12" : std::string{file_name_of(*part.image)});
}

std::string solutions_fetched_for(const Part& part, const Host& host) {
  std::set<std::string> names;
  for (const fs::path& file : fs::directory_iterator{host.system_for(part).prepared.value()}) {
    if (file.filename().generic_string().starts_with(fetched_prefix))
      names.insert(file.filename().generic_string());
  }
  return fmt::to_string(fmt::join(names, " "));
}

void note_fetched(const Part& part, const Host& host, const std::string& solution_digest) {
  replace_file(host.system_for(part).prepared.value() / (fetched_prefix + solution_digest), "");
}

void note_unfit(const Spec& spec, const Part& part, const Host& host, const std::string& cause) {
  replace_file(host.system_for(part).prepared.value() / (unfit_prefix + spec.digest), cause);
}

std::vector<Environment> environments_of(const Host& host) {
  static const Pattern name{R"(^(?:user(\d+)-)?[0-9a-f]{24}(\.draft-.*)?$)"};
  std::vector<Environment> all;
  for (const auto& [kind, place] :
       {std::pair{"setup", host.data_folder / "prepared"}, {"system", host.image_folder}}) {
    std::error_code absent;
    for (const fs::path& folder : fs::directory_iterator{place, absent}) {
      const std::string id = folder.filename().generic_string();
      const auto match = name.find(id);
      const bool is_used = fs::exists(folder / use_file);
      const auto time = fs::last_write_time(is_used ? folder / use_file : folder, absent);
      if (match && !absent)
        all.push_back({id, kind, is_used ? read_file(folder / use_file, limits::megabyte) : "",
                       parse_number<std::int64_t>((*match)[1]),
                       std::chrono::floor<Instant::duration>(std::chrono::file_clock::to_sys(time)),
                       folder});
    }
  }
  std::ranges::sort(all, std::greater{}, &Environment::used_at);
  return all;
}

void remove_environment(const Environment& environment) {
  // Out of the way first, so that nothing grades with half of it.
  const fs::path doomed = environment.folder.generic_string() + ".draft-" + random_uuid();
  std::error_code gone;
  fs::rename(environment.folder, doomed, gone);
  if (!gone) sandbox::remove_tree(doomed);
}

}  // namespace homeroom::grading
