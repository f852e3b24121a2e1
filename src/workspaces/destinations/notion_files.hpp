// Uploads an assignment's linked files to Notion.
#pragma once
#include <string>
#include <vector>

#include "brief/to_notion.hpp"
#include "services/notion/client.hpp"
#include "workspaces/content.hpp"

namespace homeroom::workspaces {

struct NotionFiles {
  brief::Uploads ids;  // of all, by path
  brief::Uploads pictures;
  json::array blocks;  // a heading, then each file that is not shown as a picture
  std::vector<std::string> names;
  Messages warnings;
};

NotionFiles upload_files(notion::Client& client, const Content& content);

}  // namespace homeroom::workspaces
