// Files that wait in the store for a task, so that any machine can run it.
#pragma once
#include "base/described.hpp"
#include "core/context.hpp"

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
// Under its own name, and says where.
std::filesystem::path write_upload(Context& context, const std::string& upload_id,
                                   const std::filesystem::path& folder);

void remove_old_uploads(store::Database& database);

}  // namespace homeroom
