// What a student has written on the Notion page that Homeroom made.
#pragma once
#include "services/notion/client.hpp"
#include "workspaces/destinations/destination.hpp"

namespace homeroom::student {

struct Draft {
  std::string html;
  std::vector<std::string> left_out;  // the kinds of block that text cannot carry
};
Draft draft_of(const json::array& blocks);
Draft draft_on_page(notion::Client& client, const std::string& page_id,
                    const workspaces::Workspace& workspace);

}  // namespace homeroom::student
