#include "grading/intake/canvas_names.hpp"

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::grading {
namespace {

// Each way to read it, from the left.
std::vector<CanvasName> readings_of(const std::string& name) {
  static const Pattern anonymous{R"(^(LATE_)?anon_([A-Za-z0-9]+)_(?:(\d+)_)?(.+)$)"};
  static const Pattern ids{R"(^(?i:(_late))?_(\d+)_(?:(\d+)_(.+)|(text\.html|link\.html))$)"};
  if (const auto match = anonymous.find(name)) {
    return {{"", std::string{(*match)[2]}, std::string{(*match)[3]}, std::string{(*match)[4]},
             !(*match)[1].empty()}};
  }
  std::vector<CanvasName> readings;
  for (auto cut = name.find('_', 1); cut != std::string::npos; cut = name.find('_', cut + 1)) {
    const auto match = ids.find(std::string_view{name}.substr(cut));
    if (!match && !readings.empty()) break;
    if (!match) continue;
    CanvasName reading{name.substr(0, cut), std::string{(*match)[2]}, std::string{(*match)[3]},
                       fmt::format("{}{}", (*match)[4], (*match)[5]), !(*match)[1].empty()};
    if (reading.is_late) return {std::move(reading)};
    readings.push_back(std::move(reading));
  }
  return readings;
}

bool has_group_number_for_id(const CanvasName& reading) {
  static const Pattern group{"(group|team|pair)$"};
  return reading.id.size() <= 2 &&
         (group.found_in(reading.student) || reading.attachment.size() >= reading.id.size() + 2);
}

}  // namespace

std::vector<std::string> names_before_renaming(const std::string& name) {
  static const Pattern renamed{
      R"(^(.*\S)(?:-\d{1,2}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}| ?\(\d{1,2}\))(\..*)?$)"};
  std::vector<std::string> names{name};
  while (const auto match = renamed.find(names.back()))
    names.push_back(fmt::format("{}{}", (*match)[1], (*match)[2]));
  names.erase(names.begin());
  return names;
}

std::vector<std::optional<CanvasName>> parse_canvas_names(const std::vector<std::string>& names) {
  std::vector<std::vector<CanvasName>> all;
  std::set<std::size_t> id_sizes;
  std::set<std::size_t> attachment_sizes;
  for (const std::string& name : names) {
    if (const auto& readings = all.emplace_back(readings_of(name)); readings.size() == 1) {
      id_sizes.insert(readings[0].id.size());
      attachment_sizes.insert(readings[0].attachment.size());
    }
  }
  const auto fit = [&](const CanvasName& each) {
    return std::pair{
        id_sizes.count(each.id.size()) + attachment_sizes.count(each.attachment.size()),
        !has_group_number_for_id(each)};
  };
  std::vector<std::optional<CanvasName>> parsed;
  for (std::vector<CanvasName>& readings : all) {
    parsed.emplace_back();
    if (!readings.empty()) parsed.back() = std::move(*std::ranges::max_element(readings, {}, fit));
  }
  return parsed;
}

}  // namespace homeroom::grading
