// Pages, blocks and file uploads in Notion.
#pragma once
#include <optional>
#include <string>

#include "base/error.hpp"
#include "base/http.hpp"
#include "base/json.hpp"

namespace homeroom::notion {

// The 32 hex digits of a page, from its id or from any link to it.
std::string parse_page_id(std::string_view typed);

struct Page {
  std::string id;
  std::string url;
  std::string title;
};

// A write failed in a way that leaves open whether it happened. Look before trying again.
struct InDoubt : Error {
  using Error::Error;
};

class Client {
 public:
  Client(http::Client& http, http::Endpoint endpoint)
      : http_{http}, endpoint_{std::move(endpoint)} {}

  std::size_t most_upload_bytes();
  // Empty if it is absent, in the trash, or not shared with this token.
  std::optional<Page> find_page(const std::string& id);
  Page create_page(const std::string& parent_id, const std::string& title, json::array blocks);
  json::array children(const std::string& block_id);
  // At the end, unless `after` names a child. Returns the id of the last block added.
  std::string append(const std::string& block_id, json::array blocks,
                     const std::string& after = "");
  // To the trash.
  void remove(const std::string& block_id);
  // Returns an id for blocks to refer to within the hour.
  std::string upload(const std::string& name, const std::string& content_type,
                     std::string_view bytes);

 private:
  json::value send(http::Request request);

  http::Client& http_;
  http::Endpoint endpoint_;
};

Error page_not_shared();

}  // namespace homeroom::notion
