// Renders the document tree as Notion blocks.
#pragma once
#include <map>
#include <string>

#include "base/json.hpp"
#include "brief/document.hpp"

namespace homeroom::brief {

// From a picture's path in the workspace to the id of its upload.
using Uploads = std::map<std::string, std::string>;

// Each block keeps within Notion's limits. The number and depth of children is left to the writer.
json::array to_notion(const Blocks& blocks, const Uploads& uploads);

json::value notion_block(const std::string& type, json::object body);
json::value uploaded_block(const std::string& type, const std::string& upload_id,
                           const Spans& caption);

}  // namespace homeroom::brief
