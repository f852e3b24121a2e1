#include "student/page_sync.hpp"

#include <fmt/core.h>

#include <set>

#include "base/crypto.hpp"
#include "base/retry.hpp"
#include "base/text.hpp"
#include "core/clients.hpp"
#include "services/notion/page_writer.hpp"
#include "workspaces/destinations/notion_files.hpp"

namespace homeroom::student {
namespace {

using workspaces::digest_of_block;
using workspaces::PageRecord;

struct Present {
  std::string id;
  std::string digest;
  bool is_ticked;
  bool is_wanted = false;
};

// Up to the draft, which is the student's alone.
std::vector<Present> blocks_of_brief(notion::Client& client, const std::string& page_id,
                                     const PageRecord& record) {
  json::array blocks = client.children(page_id);
  blocks.resize(workspaces::place_of_draft(blocks, record));
  std::vector<Present> present;
  for (const json::value& block : blocks) {
    const std::string words = notion::fingerprint(block);
    if (words.contains(workspaces::footer_words)) break;
    present.push_back({string_at(block, "/id"),
                       digest_of_block(notion::with_descendants(client, block)),
                       value_at(block, "/to_do/checked") == true});
  }
  return present;
}

// Returns how many of our old blocks the student has edited, ticked or deleted.
std::size_t replace_blocks(notion::Client& client, const std::string& page_id,
                           const json::array& wanted, const PageRecord& before) {
  std::vector<Present> present = blocks_of_brief(client, page_id, before);
  std::multiset<std::string> old{before.blocks.begin(), before.blocks.end()};
  std::string anchor = present.empty() ? "" : present.front().id;
  json::array missing;
  const auto insert_missing = [&] {
    notion::append_blocks(client, page_id, std::exchange(missing, {}), 0, anchor);
  };
  for (const json::value& block : wanted) {
    const std::string digest = digest_of_block(block);
    const bool was_there = !old.extract(digest).empty();
    const auto found = std::ranges::find_if(
        present, [&](const Present& each) { return !each.is_wanted && each.digest == digest; });
    if (found != present.end()) {
      insert_missing();
      found->is_wanted = true;
      anchor = found->id;
    } else if (!was_there) {
      missing.push_back(block);
    }
  }
  insert_missing();
  for (const Present& each : present) {
    if (!each.is_wanted && !each.is_ticked && !old.extract(each.digest).empty())
      client.remove(each.id);
  }
  return old.size();
}

}  // namespace

std::optional<Update> sync_page(Context& context, Known known, const workspaces::Content& content,
                                std::string_view zone, Effect effect) {
  notion::Client client = notion_client(context);
  if (!client.find_page(known.place)) return std::nullopt;
  if (!known.workspace.page) {
    throw Error{Code::conflict,
                {"This page was made elsewhere, so Homeroom cannot tell its own words from yours",
                 "Sync it where it was made, or make another with {homeroom create-repo --new}."}};
  }
  const PageRecord before = *known.workspace.page;
  Update update{workspaces::changes_between(before.edition, content.edition, zone)};
  for (const auto& [path, file] : content.files.files()) {
    const auto old = std::ranges::find(before.files, path, &workspaces::ManifestFile::path);
    if (old != before.files.end() && old->sha256 == sha256_hex(file.bytes)) continue;
    update.changes.push_back(fmt::format("{} {}.", file_name_of(path),
                                         old == before.files.end() ? "was added" : "changed"));
    update.written.emplace_back(file_name_of(path));
  }
  if (update.changes.empty() || effect == Effect::none) return update;

  const workspaces::NotionFiles files = workspaces::upload_files(client, content);
  add_once(update.changes, files.warnings);
  json::array wanted = brief::to_notion(content.page, files.pictures);
  known.workspace.page = workspaces::page_record_of(content, wanted);
  // A block does not say which version of a file it holds, so the new one goes under the brief.
  for (const auto& [path, file] : content.files.files()) {
    const auto upload = files.ids.find(path);
    if (upload == files.ids.end() || std::ranges::count(update.written, file_name_of(path)) == 0)
      continue;
    const auto is_new_block_with_it = [&](const json::value& block) {
      return std::ranges::count(before.blocks, digest_of_block(block)) == 0 &&
             compact_json(block).contains(upload->second);
    };
    if (std::ranges::any_of(wanted, is_new_block_with_it)) continue;
    wanted.push_back(
        brief::uploaded_block(files.pictures.contains(path) ? "image" : "file", upload->second,
                              {brief::plain(fmt::format("{} (new version {})", file_name_of(path),
                                                        sha256_hex(file.bytes).substr(0, 6)))}));
  }
  if (const std::size_t edited = retry_while_unavailable<notion::InDoubt>(
          [&] { return replace_blocks(client, known.place, wanted, before); }, time_to_land);
      edited > 0) {
    update.kept.push_back(counted(edited, "block"));
    update.changes.emplace_back("What you had edited in the old text is kept beside the new.");
  }
  remember(context, known);
  return update;
}

}  // namespace homeroom::student
