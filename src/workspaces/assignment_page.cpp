#include "workspaces/assignment_page.hpp"

#include <fmt/format.h>

#include <map>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "brief/from_html.hpp"

namespace homeroom::workspaces {
namespace {

using namespace brief;
using Kind = Block::Kind;

std::string hand_in_text(const canvas::Assignment& assignment) {
  static const std::map<std::string, std::string> ways{
      {"online_upload", "a file upload"},
      {"online_text_entry", "a text entry"},
      {"online_url", "a URL"},
      {"media_recording", "a recording"},
      {"discussion_topic", "a discussion post"},
      {"online_quiz", "a quiz"},
      {"external_tool", "through an outside tool"},
      {"on_paper", "on paper"},
      {"student_annotation", "an annotated document"}};
  std::vector<std::string> allowed;
  for (const auto& type : assignment.submission_types) {
    if (!ways.contains(type)) continue;
    allowed.push_back(ways.at(type));
    if (type == "online_upload" && !assignment.allowed_extensions.empty()) {
      allowed.back() += " (" + join(assignment.allowed_extensions, ", ") + ')';
    }
  }
  return one_line(join(allowed, " or "));
}

// Canvas stores a rubric's longer texts as plain text or as HTML, by which editor made them.
Blocks rubric_text(const std::string& text) {
  static const Pattern markup{
      R"((?i)<br\s*/?>|</(p|div|li|b|i|strong|em|a|span)>|&(#\d+|amp|lt|gt|quot|nbsp);)"};
  return from_html(markup.found_in(text) ? text : plain_text_as_html(text));
}

std::string with_points(const canvas::Rating& rating) {
  const std::string name = one_line(rating.description);
  if (!rating.points) return name.empty() ? "Unnamed" : name;
  const auto points =
      fmt::format("{} {}", *rating.points, *rating.points == 1 ? "point" : "points");
  return name.empty() ? points : fmt::format("{} ({})", name, points);
}

Blocks described(const canvas::Rating& rating, unsigned styles) {
  Blocks blocks{paragraph({plain(with_points(rating), styles)})};
  Blocks details = rubric_text(rating.long_description);
  if (styles == 0 && !details.empty() && details.front().kind == Kind::paragraph) {
    blocks[0].spans[0].text += ": ";
    std::ranges::move(details.front().spans, std::back_inserter(blocks[0].spans));
    details.erase(details.begin());
  }
  append(blocks, std::move(details));
  return blocks;
}

}  // namespace

std::string due_text(const canvas::Assignment& assignment, std::string_view zone) {
  return assignment.due_at ? local_time(*assignment.due_at, zone) : "";
}

Blocks title_and_facts(const canvas::Assignment& assignment, std::string_view zone) {
  Block facts{.kind = Kind::list};
  const auto add = [&](const std::string& name, Span value) {
    if (value.text.empty()) return;
    facts.children.push_back(container(
        Kind::item, {paragraph({plain(name + ':', bold), plain(" "), std::move(value)})}));
  };
  add("Due", plain(due_text(assignment, zone)));
  if (assignment.lock_at && assignment.lock_at != assignment.due_at) {
    add("Closes", plain(local_time(*assignment.lock_at, zone)));
  }
  if (assignment.points_possible) add("Points", plain(fmt::to_string(*assignment.points_possible)));
  add("Hand in", plain(hand_in_text(assignment)));
  add("In Canvas", {.text = assignment.html_url, .link = {assignment.html_url}});

  Blocks blocks{heading(1, assignment.name)};
  if (!facts.children.empty()) append(blocks, {std::move(facts), {.kind = Kind::rule}});
  return blocks;
}

Blocks rubric_table(const canvas::Assignment& assignment) {
  if (assignment.rubric.empty()) return {};
  const auto header = [](const char* text) {
    return Block{.kind = Kind::cell, .children = {paragraph({plain(text)})}, .header = true};
  };
  Blocks rows{container(Kind::row, {header("Criterion"), header("Ratings")})};
  for (const auto& criterion : assignment.rubric) {
    Blocks ratings;
    for (const auto& rating : criterion.ratings) append(ratings, described(rating, 0));
    rows.push_back(container(Kind::row, {container(Kind::cell, described(criterion, bold)),
                                         container(Kind::cell, std::move(ratings))}));
  }
  return {heading(2, "Rubric"), container(Kind::table, std::move(rows))};
}

Blocks rubric_checklist(const canvas::Assignment& assignment) {
  if (assignment.rubric.empty()) return {};
  Block checklist{.kind = Kind::list};
  for (const auto& criterion : assignment.rubric) {
    Block ratings{.kind = Kind::list};
    for (const auto& rating : criterion.ratings) {
      ratings.children.push_back(container(Kind::item, described(rating, 0)));
    }
    checklist.children.push_back(
        {.kind = Kind::item, .children = described(criterion, bold), .checked = false});
    if (!ratings.children.empty()) checklist.children.back().children.push_back(std::move(ratings));
  }
  return {heading(2, "Rubric"), std::move(checklist)};
}

}  // namespace homeroom::workspaces
