// Brings a Notion page's brief up to date. Only blocks that are still as we wrote them are removed.
#pragma once
#include "student/file_sync.hpp"
#include "student/workspaces.hpp"

namespace homeroom::student {

enum class Effect { none, real };
// Empty if the page is gone. It compares before it writes, so it is safe to repeat.
std::optional<Update> sync_page(Context& context, Known known, const workspaces::Content& content,
                                std::string_view zone, Effect effect);

}  // namespace homeroom::student
