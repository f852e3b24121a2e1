// Many files in one commit, through GitHub's Git Data API.
#pragma once
#include <map>
#include <set>
#include <string>

#include "base/file_set.hpp"
#include "services/github/client.hpp"

namespace homeroom::github {

// The tip of the default branch.
struct Head {
  std::string commit;
  std::string tree;
  bool is_first_commit = false;
  std::set<std::string> paths;
};
Head read_head(Api& api, const Repository& repository);

enum class Workflows { include, leave_out };
bool is_workflow_path(std::string_view path);

// Commits on top of `head`. With no head, the repository must be one just created, whose README
// the files replace. Files under .github/workflows/ need a permission of their own, so the result
// says whether they went in. The branch is never forced.
Workflows commit_files(Api& api, const Repository& repository, const std::optional<Head>& head,
                       const std::map<std::string, File>& files, Workflows workflows,
                       const std::string& message);

}  // namespace homeroom::github
