#include "courses/saved_page.hpp"

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "brief/dom.hpp"

namespace homeroom::courses {
namespace {

using brief::Node;

Node::Test with(const char* attribute, std::string_view value) {
  return [=](const Node& node) { return node.attribute(attribute) == value; };
}

Node::Test with_tag(std::string_view tag) {
  return [=](const Node& node) { return node.tag() == tag; };
}

Node::Test with_class(std::string_view name) {
  return [=](const Node& node) { return node.has_class(name); };
}

std::string text_of(const std::optional<Node>& node) { return node ? one_line(node->text()) : ""; }

canvas::Rating read_rating(const Node& node, const char* name, const char* details,
                           const char* points) {
  return {text_of(node.find_class(name)), text_of(node.find_class(details)),
          parse_number<double>(text_of(node.find_class(points)))};
}

std::vector<canvas::Criterion> read_rubric(const Node& page) {
  std::vector<canvas::Criterion> criteria;
  for (const Node& rubric : page.find_all(with_class("rubric_container"))) {
    if (rubric.attribute("id") == "default_rubric") continue;  // a hidden template
    for (const Node& row : rubric.find_all(with_class("criterion"))) {
      if (row.has_class("blank")) continue;
      canvas::Criterion criterion{
          read_rating(row, "description_title", "long_description", "display_criterion_points")};
      criterion.id = text_of(row.find_class("criterion_id"));
      for (const Node& cell : row.find_all(with_class("rating"))) {
        criterion.ratings.push_back(
            read_rating(cell, "rating_description_value", "rating_long_description", "points"));
      }
      criteria.push_back(std::move(criterion));
    }
  }
  return criteria;
}

// The row of facts above the brief. Its dates name no zone and often no year, so they stay as text.
std::string read_overview(const Node& overview, canvas::Assignment& assignment) {
  std::string html;
  for (const Node& fact : overview.find_all(with_tag("li"))) {
    const std::string name = text_of(fact.find_class("title"));
    const auto value = fact.find_class("value");
    if (!value) continue;
    if (name == "Points" && parse_number<double>(text_of(value))) {
      assignment.points_possible = parse_number<double>(text_of(value));
    } else if (name == "File Types") {
      assignment.allowed_extensions = split(replace_all(text_of(value), " and ", " "), ", ");
    } else {
      html.append("<li><b>")
          .append(fact.find_class("title").value_or(*value).source())
          .append(":</b> ")
          .append(value->source())
          .append("</li>");
    }
  }
  return "<ul>" + html + "</ul>";
}

std::optional<Node> find_description(const Node& page) {
  if (auto enhanced = page.find(with("data-testid", "assignments-2-assignment-description")))
    return enhanced;
  for (const char* kind : {"description", "show-content", "message"}) {
    if (auto found = page.find(
            [&](auto& node) { return node.has_class("user_content") && node.has_class(kind); })) {
      return found;
    }
  }
  return page.find(with("id", "application")) ? page.find_class("user_content") : std::nullopt;
}

}  // namespace

canvas::Assignment read_saved_page(const std::string& html) {
  const brief::Dom dom{html};
  const Node page = dom.root();
  canvas::Assignment assignment;

  static const Pattern saved_from{R"(<!-- saved from url=\(\d+\)(https?://[^\s?#]+))"};
  if (const auto match = saved_from.find(prefix_of_bytes(html, 1000)))
    assignment.html_url = (*match)[1];

  const auto description = find_description(page);
  const auto content = page.find(with("id", "content"));
  if (!description &&
      (page.find(with("id", "login_form")) || (page.find(with("id", "application")) && content))) {
    throw Error{
        Code::invalid_input,
        {"The saved Canvas page holds no brief: it is a sign-in page, is locked, or had not loaded",
         "Open the assignment, wait until its text shows, and save it as \"Webpage, Complete\"."}};
  }
  const auto head = page.find(with_tag("head"));
  assignment.name = text_of((description ? content.value_or(page) : page).find(with_tag("h1")));
  const std::string title = text_of(head ? head->find(with_tag("title")) : std::nullopt);
  // A brief's own first heading may be a section, such as "Overview".
  const bool heading_is_inside =
      description && text_of(description->find(with_tag("h1"))) == assignment.name;
  if (!title.empty() && (assignment.name.empty() || heading_is_inside)) assignment.name = title;
  if (!description) {
    assignment.description = html;
    return assignment;
  }

  const auto overview = page.find_class("student-assignment-overview");
  assignment.description =
      (overview ? read_overview(*overview, assignment) : "").append(description->source());
  assignment.rubric = read_rubric(page);
  if (const auto due = page.find(with("data-testid", "due-date"))) {
    assignment.due_at =
        parse_instant(due->find(with_tag("time")).value_or(*due).attribute_or_empty("datetime"));
  }
  return assignment;
}

}  // namespace homeroom::courses
