#include "gradebook/files.hpp"

#include <condition_variable>
#include <mutex>

#include "base/limits.hpp"
#include "store/queries.hpp"

namespace homeroom::gradebook {
namespace {

std::string_view files_sql(std::string_view name) {
  return store::query("gradebook/files.sql", name);
}

// One that is larger than the limit goes ahead alone.
std::shared_ptr<void> hold_memory(std::size_t bytes) {
  static std::mutex mutex;
  static std::condition_variable freed;
  static std::size_t held = 0;
  std::unique_lock lock{mutex};
  freed.wait(lock, [&] { return held == 0 || held + bytes <= limits::open_submission_bytes; });
  held += bytes;
  return {nullptr, [bytes](void*) {
            const std::lock_guard freeing{mutex};
            held -= bytes;
            freed.notify_all();
          }};
}

}  // namespace

std::size_t Manifest::size() const {
  std::size_t total = 0;
  for (const StoredFile& each : files) total += each.size;
  return total;
}

void store_file(store::Database& database, store::Owner owner, const std::string& digest,
                std::string_view bytes) {
  database.run(files_sql("add"),
               {{"owner_id", owner.id}, {"digest", digest}, {"bytes", store::Blob{bytes}}});
}

std::string read_stored_file(store::Database& database, store::Owner owner,
                             const std::string& digest) {
  store::Rows rows = database.run(files_sql("read"), {{"owner_id", owner.id}, {"digest", digest}});
  if (!rows.empty()) return std::move(*rows[0].columns.at("bytes"));
  throw Error{Code::no_such_item,
              {"A file is no longer in the store",
               "Its assignment has been erased. Grade the class afresh."}};
}

void remove_stored_file(store::Database& database, store::Owner owner, const std::string& digest) {
  database.run(files_sql("remove"), {{"owner_id", owner.id}, {"digest", digest}});
}

grading::Submission load_submission(store::Database& database, store::Owner owner,
                                    const Manifest& manifest, const grading::Wanted& wanted) {
  Manifest needed{manifest.files};
  std::erase_if(needed.files, [&](const StoredFile& each) { return wanted && !wanted(each.path); });
  grading::Submission submission{
      .notes = manifest.notes, .flags = manifest.flags, .memory_held = hold_memory(needed.size())};
  for (const StoredFile& each : needed.files)
    submission.files[each.path] = {read_stored_file(database, owner, each.digest.value()),
                                   each.executable.has_value()};
  return submission;
}

}  // namespace homeroom::gradebook
