#include "student/draft.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "services/notion/page_writer.hpp"
#include "workspaces/destinations/destination.hpp"

namespace homeroom::student {
namespace {

std::string html_of_words(const json::value& rich_text) {
  std::string html;
  for (const json::value& run : array_at(rich_text, "")) {
    const std::string content = string_at(run, "/text/content");
    std::string text =
        plain_text_as_html(string_at(run, "/type") == "equation"
                               ? "\\(" + string_at(run, "/equation/expression") + "\\)"
                           : content.empty() ? string_at(run, "/plain_text")
                                             : content);
    for (const auto& [style, tag] : {std::pair{"code", "code"},
                                     {"bold", "strong"},
                                     {"italic", "em"},
                                     {"strikethrough", "s"},
                                     {"underline", "u"}}) {
      if (value_at(run, fmt::format("/annotations/{}", style)) == true)
        text = fmt::format("<{0}>{1}</{0}>", tag, text);
    }
    const auto link = Url::parse(string_at(run, "/text/link/url"));
    html += link ? fmt::format(R"(<a href="{}">{}</a>)",
                               replace_all(plain_text_as_html(link->text), "\"", "&quot;"), text)
                 : text;
  }
  return html;
}

class Writer {
 public:
  std::string html_of(const json::array& blocks) {
    std::string html;
    std::string_view open_list;
    for (const json::value& block : blocks) {
      const std::string type = string_at(block, "/type");
      const std::string_view list = type == "numbered_list_item"                    ? "ol"
                                    : one_of(type, {"bulleted_list_item", "to_do"}) ? "ul"
                                                                                    : "";
      if (list != open_list && !open_list.empty()) html += fmt::format("</{}>", open_list);
      if (std::exchange(open_list, list) != list && !list.empty())
        html += fmt::format("<{}>", list);
      html += html_of_block(block, type, !list.empty());
    }
    return open_list.empty() ? html : html + fmt::format("</{}>", open_list);
  }

  std::vector<std::string> left_out;

 private:
  std::string html_of_block(const json::value& block, const std::string& type, bool is_item) {
    const json::value& body = value_at(block, '/' + type);
    const std::string words = html_of_words(value_at(body, "/rich_text"));
    const std::string inside = html_of(notion::children_of(block));
    if (is_item) return fmt::format("<li>{}{}</li>", words, inside);
    if (type.starts_with("heading_"))
      return fmt::format("<h{0}>{1}</h{0}>{2}", type.substr(8, 1), words, inside);
    if (type == "code") return fmt::format("<pre>{}</pre>", words);
    if (type == "quote" || type == "callout")
      return fmt::format("<blockquote>{}{}</blockquote>", words, inside);
    if (type == "equation")
      return fmt::format("<p>$${}$$</p>", plain_text_as_html(string_at(body, "/expression")));
    if (type == "divider") return "<hr>";
    if (type == "table") return fmt::format("<table>{}</table>", inside);
    if (type == "table_row") {
      std::string cells;
      for (const json::value& cell : array_at(body, "/cells"))
        cells += fmt::format("<td>{}</td>", html_of_words(cell));
      return fmt::format("<tr>{}</tr>", cells);
    }
    if (!value_at(body, "/rich_text").is_array() && inside.empty())
      add_once(left_out, {replace_all(type, "_", " ")});
    return (words.empty() ? "" : fmt::format("<p>{}</p>", words)) + inside;
  }
};

}  // namespace

Draft draft_of(const json::array& blocks) {
  Writer writer;
  return {writer.html_of(blocks), writer.left_out};
}

Draft draft_on_page(notion::Client& client, const std::string& page_id,
                    const workspaces::Workspace& workspace) {
  const json::array all = client.children(page_id);
  const auto is_footer = [](const json::value& block) {
    return notion::fingerprint(block).contains(workspaces::footer_words);
  };
  const json::value* start =
      all.begin() +
      workspaces::place_of_draft(all, workspace.page.value_or(workspaces::PageRecord{}));
  // A page of text alone has no heading, and is written on below its footer.
  if (start == all.end() && workspace.route.notion_content_mode == workspaces::NotionMode::text)
    start = std::ranges::find_if(all, is_footer);
  if (start == all.end()) {
    throw Error{
        Code::invalid_input,
        {"The Notion page has no Draft heading, so Homeroom cannot tell your work from the brief",
         "Put a level 2 heading \"Draft\" above your work."}};
  }
  json::array blocks;
  for (++start; start != all.end(); ++start) {
    if (!is_footer(*start)) blocks.push_back(notion::with_descendants(client, *start));
  }
  return draft_of(blocks);
}

}  // namespace homeroom::student
