// Keeps each of an owner's files once, under the digest of its bytes.
#pragma once
#include "grading/intake/submission.hpp"
#include "store/store.hpp"

namespace homeroom::gradebook {

struct StoredFile {
  std::string path;
  Omittable<std::string> digest;  // unless its bytes were not kept
  std::int64_t size = 0;
  Omittable<bool> executable;
};
BOOST_DESCRIBE_STRUCT(StoredFile, (), (path, digest, size, executable))

// A submission as it was unpacked, with its files' bytes left in the store.
struct Manifest {
  std::vector<StoredFile> files;
  std::vector<std::string> notes;
  grading::Flags flags;
  Omittable<std::string> commit;

  std::size_t size() const;
};
BOOST_DESCRIBE_STRUCT(Manifest, (), (files, notes, flags, commit))

// Call it under store::lock_rows_of, in the transaction that stores what refers to the file.
void store_file(store::Database& database, store::Owner owner, const std::string& digest,
                std::string_view bytes);
std::string read_stored_file(store::Database& database, store::Owner owner,
                             const std::string& digest);
void remove_stored_file(store::Database& database, store::Owner owner, const std::string& digest);

// Waits while the submissions that this process has loaded are past limits::open_submission_bytes.
grading::Submission load_submission(store::Database& database, store::Owner owner,
                                    const Manifest& manifest, const grading::Wanted& wanted = {});

}  // namespace homeroom::gradebook
