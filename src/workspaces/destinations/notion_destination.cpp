#include <span>

#include "base/crypto.hpp"
#include "base/retry.hpp"
#include "base/text.hpp"
#include "core/clients.hpp"
#include "core/credentials.hpp"
#include "services/notion/page_writer.hpp"
#include "workspaces/destinations/destination.hpp"
#include "workspaces/destinations/notion_files.hpp"

namespace homeroom::workspaces {
namespace {

constexpr char creating[] = "creating";  // the place while a page may or may not exist
constexpr std::size_t longest_title = 2000;

Artifact artifact_of(const notion::Page& page) {
  return {.kind = "notion_page", .url = page.url, .id = page.id};
}

bool has_text(const json::array& blocks, std::string_view text) {
  return std::ranges::any_of(
      blocks, [&](auto& block) { return notion::fingerprint(block).contains(text); });
}

bool starts_like(const json::array& present, const json::array& opening) {
  return present.size() >= opening.size() && opening.empty() == present.empty() &&
         std::ranges::equal(opening, std::span{present.begin(), opening.size()}, {},
                            notion::fingerprint, notion::fingerprint);
}

// One workspace's page. Its last block is a footer with the marker, so a page that has it is whole.
class PageJob {
 public:
  PageJob(notion::Client& client, const std::string& parent, const Content& content,
          Checkpoint checkpoint, const Progress& progress)
      : client_{client},
        parent_{parent},
        content_{content},
        checkpoint_{std::move(checkpoint)},
        progress_{progress},
        title_{shorten(content.title, longest_title)},
        footer_{footer_words + checkpoint_.marker.substr(0, 10)} {}

  // Looks at what is there before it writes, so it can be called again after any failure.
  Workspace converge() {
    std::optional<notion::Page> page = find_page();
    const bool reused = page && has_text(present_, footer_) && blocks_.empty();
    if (!page) {
      const json::array opening = notion::opening_blocks(blocks());
      progress_("Creating the Notion page");
      remember(creating);
      page = client_.create_page(parent_, title_, opening);
      remember(page->id);
      notion::append_blocks(client_, page->id, blocks(), opening.size());
    } else {
      remember(page->id);
      if (!has_text(present_, footer_))
        notion::finish_blocks(client_, page->id, blocks(), present_);
    }
    Workspace workspace{artifact_of(*page), content_.route, files_.names, reused, files_.warnings};
    // One that an earlier attempt finished is ours to sync too.
    if (!reused || was_begun_) {
      const json::array& all = blocks();
      workspace.page =
          page_record_of(content_, json::array(all.begin(), all.begin() + brief_blocks_));
    }
    return workspace;
  }

 private:
  void remember(const std::string& place) { checkpoint_.remember(checkpoint_.place = place); }

  std::optional<notion::Page> find_page() {
    if (!checkpoint_.place.empty() && checkpoint_.place != creating) {
      if (auto page = client_.find_page(checkpoint_.place)) {
        present_ = client_.children(page->id);
        return page;
      }
    }
    for (const auto& block : client_.children(parent_)) {
      if (string_at(block, "/child_page/title") != title_) continue;
      present_ = client_.children(string_at(block, "/id"));
      const bool is_cut_off = checkpoint_.place == creating && !has_text(present_, footer_words) &&
                              starts_like(present_, opening_of_brief());
      if (!is_cut_off && !has_text(present_, footer_)) continue;
      if (auto page = client_.find_page(string_at(block, "/id"))) return page;
    }
    return std::nullopt;
  }

  // Without the course context, which may have changed since the attempt that was cut off.
  json::array opening_of_brief() {
    json::array opening = notion::opening_blocks(blocks());
    opening.resize(std::min(opening.size(), brief_blocks_));
    return opening;
  }

  const json::array& blocks() {
    if (!blocks_.empty()) return blocks_;
    if (!content_.files.files().empty()) progress_("Uploading files to Notion");
    files_ = upload_files(client_, content_);
    brief::Blocks ending = content_.context_blocks;
    if (content_.route.notion_content_mode == NotionMode::structured) {
      brief::append(ending, {brief::heading(2, draft_heading), brief::paragraph({})});
    }
    ending.push_back(brief::paragraph({brief::plain(footer_, brief::italic)}));
    json::array closing = brief::to_notion(ending, {});
    closing.back().at("paragraph").as_object()["color"] = "gray";

    blocks_ = brief::to_notion(content_.page, files_.pictures);
    brief_blocks_ = blocks_.size();
    blocks_.insert(blocks_.end(), files_.blocks.begin(), files_.blocks.end());
    blocks_.insert(blocks_.end(), closing.begin(), closing.end());
    return blocks_;
  }

  notion::Client& client_;
  const std::string& parent_;
  const Content& content_;
  Checkpoint checkpoint_;
  bool was_begun_ = !checkpoint_.place.empty();
  const Progress& progress_;
  std::string title_;
  std::string footer_;
  NotionFiles files_;
  json::array blocks_;
  std::size_t brief_blocks_ = 0;
  json::array present_;
};

class NotionDestination final : public Destination {
 public:
  explicit NotionDestination(Context& context)
      : progress_{context.progress()},
        client_{notion_client(context)},
        parent_{notion_parent_page(context.settings())} {}

  std::string key() const override { return "notion " + parent_; }

  std::optional<Artifact> locate(const std::string& place) override {
    const auto page = client_.find_page(place);
    return page ? std::optional{artifact_of(*page)} : std::nullopt;
  }

  Workspace deliver(const Content& content, const Checkpoint& checkpoint) override {
    PageJob job{client_, parent_, content, checkpoint, progress_};
    return retry_while_unavailable<notion::InDoubt>([&] { return job.converge(); }, time_to_land);
  }

 private:
  const Progress& progress_;
  notion::Client client_;
  std::string parent_;
};

}  // namespace

std::size_t place_of_draft(const json::array& blocks, const PageRecord& record) {
  const std::string heading =
      digest_of_block(brief::to_notion({brief::heading(2, draft_heading)}, {}).at(0));
  auto in_brief = std::ranges::count(record.blocks, heading);
  const auto is_ours = [&](const json::value& block) {
    return digest_of_block(block) == heading && in_brief-- == 0;
  };
  return std::find_if(blocks.begin(), blocks.end(), is_ours) - blocks.begin();
}

std::string digest_of_block(const json::value& block) {
  std::string words = notion::fingerprint(block) + notion::links_in(block);
  for (const json::value& child : notion::children_of(block)) words += digest_of_block(child);
  return sha256_hex(words).substr(0, 16);
}

PageRecord page_record_of(const Content& content, const json::array& brief) {
  PageRecord record{content.edition};
  std::ranges::transform(brief, std::back_inserter(record.blocks), digest_of_block);
  for (const auto& [path, file] : content.files.files())
    record.files.push_back({path, sha256_hex(file.bytes)});
  return record;
}

std::unique_ptr<Destination> notion_destination(Context& context) {
  return std::make_unique<NotionDestination>(context);
}

}  // namespace homeroom::workspaces
