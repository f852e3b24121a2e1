// Writes a tree of blocks of any size within Notion's limits on one request.
//
// Notion has no transactions and no idempotency keys. So blocks are written strictly in reading
// order: whatever an interruption leaves is a start of the whole, and the rest can be found by
// comparing it with what is wanted.
#pragma once
#include <string>

#include "services/notion/client.hpp"

namespace homeroom::notion {

// The leading blocks that can go in the request that creates the page.
json::array opening_blocks(const json::array& wanted);
// Adds wanted[from] and all after it: at the end, unless `after` names a block. Returns the last's
// id.
std::string append_blocks(Client& client, const std::string& parent_id, const json::array& wanted,
                          std::size_t from, std::string after = "");
// Adds what is missing from a page whose writing was cut off. Removes nothing.
void finish_blocks(Client& client, const std::string& parent_id, const json::array& wanted,
                   const json::array& present);

// The type and the words of a block, alike for one that we send and one that Notion returns.
std::string fingerprint(const json::value& block);
// Their addresses, without what Notion may respell.
std::string links_in(const json::value& block);
// Of one that we send, or one that with_descendants() gave.
const json::array& children_of(const json::value& block);
// A block that Notion returned, with all that is inside it.
json::value with_descendants(Client& client, json::value block);

}  // namespace homeroom::notion
