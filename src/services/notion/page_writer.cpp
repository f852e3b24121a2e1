#include "services/notion/page_writer.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace homeroom::notion {
namespace {

constexpr std::size_t most_in_array = 100;
constexpr std::size_t most_in_request = 1000;
constexpr std::size_t most_request_bytes = 450'000;  // of 500 KB, leaving room for the title
constexpr int deepest_level = 3;

bool is_table(const json::value& block) { return string_at(block, "/type") == "table"; }

// A table cannot be made without a row.
std::size_t fewest_children(const json::value& block) { return is_table(block) ? 1 : 0; }

json::value with_fewest_children(const json::value& block) {
  const std::string type = string_at(block, "/type");
  json::object body;
  for (const auto& field : block.at(type).as_object()) {
    if (field.key() != "children") body[field.key()] = field.value();
  }
  if (is_table(block)) body["children"] = json::array(1, children_of(block).at(0));
  return json::object{{"type", type}, {type, std::move(body)}};
}

bool nesting_fits(const json::value& block, int level) {
  const json::array& children = children_of(block);
  return children.empty() ||
         (level < deepest_level && children.size() <= most_in_array &&
          std::ranges::all_of(
              children, [&](auto& child) { return nesting_fits(child, level + 1); }));
}

struct Size {
  std::size_t blocks = 0;
  std::size_t bytes = 0;

  bool fits() const { return blocks <= most_in_request && bytes <= most_request_bytes; }
  Size plus(const json::value& block) const {
    return {blocks + count(block), bytes + compact_json(block).size() + 1};
  }
  static std::size_t count(const json::value& block) {
    std::size_t total = 1;
    for (const auto& child : children_of(block)) total += count(child);
    return total;
  }
};

struct Batch {
  json::array blocks;
  bool last_lacks_children = false;
};

Batch next_batch(const json::array& wanted, std::size_t from) {
  Batch batch;
  Size size;
  for (auto index = from; index < wanted.size() && batch.blocks.size() < most_in_array; ++index) {
    const bool whole = nesting_fits(wanted[index], 1) && Size{}.plus(wanted[index]).fits();
    json::value block = whole ? wanted[index] : with_fewest_children(wanted[index]);
    size = size.plus(block);
    if (!size.fits() && !batch.blocks.empty()) break;
    batch.blocks.push_back(std::move(block));
    batch.last_lacks_children = !whole;
    if (!whole) break;
  }
  return batch;
}

void append_words(std::string& words, const json::value& rich_text) {
  for (const auto& item : array_at(rich_text, "")) {
    words += string_at(item, "/text/content") + string_at(item, "/equation/expression");
  }
}

}  // namespace

const json::array& children_of(const json::value& block) {
  return array_at(block, '/' + string_at(block, "/type") + "/children");
}

json::value with_descendants(Client& client, json::value block) {
  const std::string type = string_at(block, "/type");
  if (value_at(block, "/has_children") != true || type.starts_with("child_")) return block;
  json::array children = client.children(string_at(block, "/id"));
  for (json::value& child : children) child = with_descendants(client, std::move(child));
  block.at(type).as_object()["children"] = std::move(children);
  return block;
}

std::string fingerprint(const json::value& block) {
  const std::string type = string_at(block, "/type");
  const json::value& body = value_at(block, '/' + type);
  std::string words = type + ':' + string_at(body, "/expression");
  append_words(words, value_at(body, "/rich_text"));
  append_words(words, value_at(body, "/caption"));
  for (const auto& cell : array_at(body, "/cells")) append_words(words, cell);
  return words;
}

std::string links_in(const json::value& block) {
  const json::value& body = value_at(block, '/' + string_at(block, "/type"));
  std::vector<std::string> links;
  const auto add = [&](const json::value& rich_text) {
    for (const auto& item : array_at(rich_text, "")) {
      const std::string url = percent_decode(string_at(item, "/text/link/url"));
      if (!url.empty()) add_once(links, {ascii_lower(trim(url, "/"))});
    }
  };
  add(value_at(body, "/rich_text"));
  std::ranges::for_each(array_at(body, "/cells"), add);
  return join(links, " ");
}

json::array opening_blocks(const json::array& wanted) {
  // Creating a page does not return the ids of its blocks, so each must be whole.
  Batch batch = next_batch(wanted, 0);
  if (batch.last_lacks_children) batch.blocks.pop_back();
  return std::move(batch.blocks);
}

std::string append_blocks(Client& client, const std::string& parent_id, const json::array& wanted,
                          std::size_t from, std::string after) {
  while (from < wanted.size()) {
    Batch batch = next_batch(wanted, from);
    from += batch.blocks.size();
    const std::string last_id = client.append(parent_id, std::move(batch.blocks), after);
    if (!after.empty()) after = last_id;
    if (const json::value& last = wanted[from - 1]; batch.last_lacks_children) {
      append_blocks(client, last_id, children_of(last), fewest_children(last));
    }
  }
  return after;
}

void finish_blocks(Client& client, const std::string& parent_id, const json::array& wanted,
                   const json::array& present) {
  // Blocks that the student has typed in between are passed over.
  std::size_t written = 0;
  std::string last_id;
  for (const auto& block : present) {
    if (written < wanted.size() && fingerprint(block) == fingerprint(wanted[written])) {
      ++written;
      last_id = string_at(block, "/id");
    }
  }
  if (written > 0 && !children_of(wanted[written - 1]).empty()) {
    finish_blocks(client, last_id, children_of(wanted[written - 1]), client.children(last_id));
  }
  append_blocks(client, parent_id, wanted, written);
}

}  // namespace homeroom::notion
