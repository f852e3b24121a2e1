// Files that wait in the store for a task, so that any machine can run it.
#pragma once
#include "base/described.hpp"
#include "core/context.hpp"
#include "core/operation.hpp"

namespace homeroom {

struct Upload {
  std::string upload_id;
  std::string file_name;  // portable, with no folder
  std::int64_t size = 0;
};
BOOST_DESCRIBE_STRUCT(Upload, (), (upload_id, file_name, size))

Upload store_upload(Context& context, std::string_view file_name, std::string_view bytes);
// These throw unless it is the caller's own.
Upload find_upload(Context& context, const std::string& upload_id);
// Writes out each upload that a program's input names, somewhere in `folder`, and gives the input
// with their paths, as the command line would have given it.
json::object with_uploads(Context& context, const Operation& operation, json::object input,
                          const std::filesystem::path& folder);
// With any other of the caller's that has the same bytes.
void remove_upload(Context& context, const std::string& upload_id);

void remove_old_uploads(store::Database& database);

}  // namespace homeroom
