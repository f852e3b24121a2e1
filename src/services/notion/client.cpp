#include "services/notion/client.hpp"

#include <fmt/core.h>

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::notion {
namespace {

constexpr std::size_t free_plan_upload_bytes = 5 * limits::megabyte;
constexpr std::size_t single_part_upload_bytes = 20 * limits::megabyte;

http::Wait deferral(const http::Response& response, int attempt) {
  if (response.status != 429 && response.status != 529 && response.status != 409)
    return std::nullopt;
  if (const auto wait = response.retry_after()) return *wait;
  return http::backoff(attempt);
}

Error refusal(const http::Response& response, const json::value& body) {
  if (response.status == 401) {
    return {Code::credentials,
            {"Notion rejected your token",
             "Make one at https://www.notion.so/profile/integrations. Then run {homeroom login} or "
             "set {NOTION_TOKEN}. Then give it with {change_account}."}};
  }
  if (response.status == 404) return page_not_shared();
  const std::string cause = fmt::format("Notion answered {} {}", response.status,
                                        shorten(one_line(string_at(body, "/message")), 300));
  if (response.status == 403) {
    return {Code::forbidden,
            {cause,
             "Let the connection read and insert content, and check the workspace's block limit."}};
  }
  if (response.status == 400 || response.status == 413) {
    return {Code::invalid_input,
            {cause,
             "Check that {NOTION_PARENT_PAGE_ID} is a page, not a database. Or use {--to DIR}."}};
  }
  return {Code::unavailable, {cause, "Try again in a minute; it carries on where it stopped."}};
}

Page read_page(const json::value& value) {
  Page page{string_at(value, "/id"), string_at(value, "/url"), ""};
  for (const auto& piece : array_at(value, "/properties/title/title")) {
    page.title += string_at(piece, "/plain_text");
  }
  return page;
}

}  // namespace

Error page_not_shared() {
  return {Code::not_found,
          {"Notion could not find the page, or it is not shared with your connection",
           "Open the parent page in Notion, add your connection under ••• > Connections. Check "
           "{NOTION_PARENT_PAGE_ID}."}};
}

std::string parse_page_id(std::string_view typed) {
  static const Pattern opened_over_list{R"([?&]p=([0-9a-f]{32}))"};
  static const Pattern end_of_path{R"(^[^?#]*([0-9a-f]{32})/?(?:[?#]|$))"};
  const std::string text = replace_all(ascii_lower(trim(typed)), "-", "");
  for (const Pattern* form : {&opened_over_list, &end_of_path}) {
    if (const auto match = form->find(text)) return std::string{(*match)[1]};
  }
  throw Error{Code::invalid_input,
              {"{NOTION_PARENT_PAGE_ID} holds no page id",
               "Paste the page's link, from Share > Copy link in Notion."}};
}

json::value Client::send(http::Request request) {
  request.url.insert(0, endpoint_.url.text);
  request.headers = {"Notion-Version: 2025-09-03"};
  request.deferral = deferral;
  try {
    const http::Response response = http_.send(endpoint_, request);
    json::value body = parse_json(response.body).value_or(nullptr);
    if (!response.ok() || !body.is_object()) throw refusal(response, body);
    return body;
  } catch (const Error& error) {
    if (request.safe_to_repeat || error.code() != Code::unavailable) throw;
    throw InDoubt{error.code(), {error.cause(), error.remedy()}};
  }
}

std::size_t Client::most_upload_bytes() {
  const json::value user = send({.url = "/users/me"});
  const auto* limit =
      value_at(user, "/bot/workspace_limits/max_file_upload_size_in_bytes").if_int64();
  return limit != nullptr ? std::min<std::size_t>(*limit, single_part_upload_bytes)
                          : free_plan_upload_bytes;
}

std::optional<Page> Client::find_page(const std::string& id) {
  try {
    const json::value page = send({.url = "/pages/" + id});
    if (value_at(page, "/in_trash") == true || value_at(page, "/archived") == true)
      return std::nullopt;
    return read_page(page);
  } catch (const Error& error) {
    if (error.code() != Code::not_found) throw;
    return std::nullopt;
  }
}

Page Client::create_page(const std::string& parent_id, const std::string& title,
                         json::array blocks) {
  json::value body;
  body.emplace_object()["children"] = std::move(blocks);
  body.get_object()["parent"] = json::object{{"page_id", parent_id}};
  const json::value text = json::object{{"text", json::object{{"content", title}}}};
  body.get_object()["properties"] =
      json::object{{"title", json::object{{"title", json::array(1, text)}}}};
  return read_page(send({.method = "POST",
                         .url = "/pages",
                         .json_body = compact_json(body),
                         .safe_to_repeat = false}));
}

json::array Client::children(const std::string& block_id) {
  json::array all;
  std::string cursor;
  for (std::size_t page = 0; page < limits::list_pages; ++page) {
    const json::value reply =
        send({.url = fmt::format("/blocks/{}/children?page_size=100{}", block_id, cursor)});
    for (const auto& block : array_at(reply, "/results")) all.push_back(block);
    if (value_at(reply, "/has_more") != true) return all;
    cursor = "&start_cursor=" + percent_encode(string_at(reply, "/next_cursor"));
  }
  throw Error{Code::too_large,
              {compose("The Notion page holds over {} blocks", all.size()),
               "Set {NOTION_PARENT_PAGE_ID} to a shorter page."}};
}

std::string Client::append(const std::string& block_id, json::array blocks,
                           const std::string& after) {
  const std::size_t count = blocks.size();
  json::object body{{"children", std::move(blocks)}};
  if (!after.empty()) body["after"] = after;
  const json::value reply = send({.method = "PATCH",
                                  .url = "/blocks/" + block_id + "/children",
                                  .json_body = compact_json(body),
                                  .safe_to_repeat = false});
  const json::array& added = array_at(reply, "/results");
  if (added.size() < count) {
    throw InDoubt{Code::unavailable,
                  {"Notion did not confirm every block", "Try the same thing again."}};
  }
  return string_at(added[count - 1], "/id");
}

void Client::remove(const std::string& block_id) {
  send({.method = "DELETE", .url = "/blocks/" + block_id, .safe_to_repeat = false});
}

std::string Client::upload(const std::string& name, const std::string& content_type,
                           std::string_view bytes) {
  // An upload that no block refers to expires, so making a second one leaves nothing behind.
  const json::value slot =
      send({.method = "POST",
            .url = "/file_uploads",
            .json_body = compact_json({{"filename", name}, {"content_type", content_type}})});
  std::string id = string_at(slot, "/id");
  send({.method = "POST",
        .url = "/file_uploads/" + id + "/send",
        .upload = http::FilePart{"file", name, content_type, bytes},
        .safe_to_repeat = false});
  return id;
}

}  // namespace homeroom::notion
