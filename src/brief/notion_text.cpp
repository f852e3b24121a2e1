#include "brief/notion_text.hpp"

#include <fmt/core.h>

#include "base/file_set.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::brief {
namespace {

constexpr std::size_t most_text_units = 2000;
constexpr std::size_t most_url_bytes = 2000;
constexpr std::size_t most_items = 100;
constexpr std::size_t most_block_bytes = 200'000;  // well inside one request

json::object annotations(unsigned styles) {
  json::object set;
  for (const auto& [style, name] : {std::pair{bold, "bold"},
                                    {italic, "italic"},
                                    {strikethrough, "strikethrough"},
                                    {underline, "underline"},
                                    {monospace, "code"}}) {
    if ((styles & style) != 0) set[name] = true;
  }
  return set;
}

class RichText {
 public:
  void add(const Span& span) {
    const std::string url = notion_accepts_link(span.link.url) ? span.link.url : "";
    if (span.kind == Span::Kind::math && span.text.size() <= notion_equation_bytes) {
      add_item({{"type", "equation"}, {"equation", json::object{{"expression", span.text}}}});
    } else if (span.kind == Span::Kind::math) {
      add_text(span.text, monospace, url);
    } else if (span.kind == Span::Kind::image) {
      const bool linkable = url.empty() && notion_accepts_link(span.picture.url);
      add_text(span.text.empty() ? "[Image]" : "[Image: " + span.text + ']', span.styles,
               linkable ? span.picture.url : url);
    } else if ((span.styles & (superscript | subscript)) != 0) {
      // Notion has neither, and 2<sup>10</sup> must not read as 210.
      add_text(fmt::format("{}({})", (span.styles & superscript) != 0 ? '^' : '_', span.text),
               span.styles, url);
    } else {
      add_text(span.text, span.styles, url);
    }
  }

  // Keeps in words a link that cannot be one.
  void add_address(const Span& span) {
    const std::string address{span.link.file.empty() ? span.link.url
                                                     : file_name_of(span.link.file)};
    if (address.empty() || address == span.text || notion_accepts_link(span.link.url)) return;
    add_text(" (" + address + ')', 0, "");
  }

  std::vector<json::array> finish() { return std::move(arrays_); }

 private:
  void add_text(std::string_view text, unsigned styles, const std::string& url) {
    while (!text.empty()) {
      const auto piece = prefix_of_utf16_units(text, most_text_units);
      json::object content{{"content", piece}};
      if (!url.empty()) content["link"] = json::object{{"url", url}};
      json::object item{{"type", "text"}, {"text", std::move(content)}};
      if (auto set = annotations(styles); !set.empty()) item["annotations"] = std::move(set);
      add_item(std::move(item));
      text.remove_prefix(piece.size());
    }
  }

  void add_item(json::object item) {
    const std::size_t size = compact_json(item).size();
    if (arrays_.back().size() == most_items || bytes_ + size > most_block_bytes) {
      arrays_.emplace_back();
      bytes_ = 0;
    }
    bytes_ += size;
    arrays_.back().push_back(std::move(item));
  }

  std::vector<json::array> arrays_ = std::vector<json::array>(1);
  std::size_t bytes_ = 0;
};

}  // namespace

bool notion_accepts_link(const std::string& url) {
  static const Pattern absolute{
      R"(https?://([\w-]+\.)*[a-zA-Z0-9-]+(:\d{1,5})?([/?#][!-~]*)?|mailto:[!-~]+@[!-~]+)"};
  return url.size() <= most_url_bytes && absolute.matches(url);
}

std::vector<json::array> to_rich_text(const Spans& spans) {
  RichText text;
  for (std::size_t index = 0; index < spans.size(); ++index) {
    text.add(spans[index]);
    if (index + 1 == spans.size() || spans[index + 1].link != spans[index].link) {
      text.add_address(spans[index]);
    }
  }
  return text.finish();
}

}  // namespace homeroom::brief
