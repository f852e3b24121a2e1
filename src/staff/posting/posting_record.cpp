#include "staff/posting/posting_record.hpp"

#include "base/text.hpp"

namespace homeroom::staff {
namespace {

void copy_row(const json::object& from, std::string_view id, json::object& to) {
  to[id] = from.contains(id) ? from.at(id) : json::object{};
}

}  // namespace

CanvasGrade::CanvasGrade(const canvas::Submission& current, const Posting* latest,
                         const canvas::Assignment& assignment)
    : current_{current}, latest_{latest}, assignment_{assignment} {
  if (latest != nullptr) ours_ = latest->on_the_way;
  ours_.push_back(latest != nullptr ? latest->sent : GradeEntry{});
}

bool CanvasGrade::is_our_score() const {
  return std::ranges::any_of(ours_, [&](const auto& each) { return has_grade(current_, each); });
}

bool CanvasGrade::is_our_row(std::string_view id) const {
  return std::ranges::any_of(ours_, [&](const GradeEntry& each) {
    return each.rubric.contains(id) && has_same_row(each.rubric, current_.rubric_assessment, id);
  });
}

std::optional<std::string> CanvasGrade::row_in_the_way(const GradeEntry& entry) const {
  if (entry.rubric.empty()) return std::nullopt;
  const json::object& held = current_.rubric_assessment;
  for (const canvas::Criterion& row : assignment_.rubric) {
    if (!has_same_row(held, {}, row.id) && !has_same_row(held, entry.rubric, row.id) &&
        !is_our_row(row.id))
      return one_line(row.description);
  }
  return std::nullopt;
}

std::vector<GradeEntry> CanvasGrade::on_the_way_to(const GradeEntry& entry) const {
  // A person's score or row is left out, so that it is still theirs if nothing lands.
  GradeEntry start = is_our_score() ? entry_held(current_, assignment_) : ours_.back();
  start = {.score = start.score, .verdict = start.verdict};
  for (const auto& [id, row] : current_.rubric_assessment) {
    if (is_our_row(id)) start.rubric[id] = row;
  }
  std::vector states{std::move(start)};
  // A rubric with no points in it clears the score.
  if (assignment_.use_rubric_for_grading && !entry.rubric.empty())
    states.push_back({.score = rubric_total(entry, assignment_)});
  return states;
}

Posting CanvasGrade::record_of_post(const GradeEntry& entry, const std::string& run_id) const {
  const json::object& held = current_.rubric_assessment;
  Posting posting{run_id, entry_held(current_, assignment_), entry, on_the_way_to(entry)};
  posting.sent.rubric.clear();
  for (const auto& [id, row] : entry.rubric.empty() ? held : entry.rubric) {
    if (is_our_row(id) || (!entry.rubric.empty() && !has_same_row(held, entry.rubric, id)))
      posting.sent.rubric[id] = row;
  }
  if (latest_ == nullptr || latest_->run_id != run_id) return posting;

  // Undo goes back to before this run, but never past something that a person has entered since.
  const GradeEntry& first = latest_->earlier;
  if (is_our_score()) {
    posting.earlier.score = first.score;
    posting.earlier.verdict = first.verdict;
  }
  for (const auto& [id, row] : held) {
    if (is_our_row(id)) copy_row(first.rubric, id, posting.earlier.rubric);
  }
  if (latest_->sent.late && has_late_status(current_, latest_->sent)) {
    posting.earlier.late = first.late;
    posting.sent.late = latest_->sent.late;
  }
  return posting;
}

GradeEntry CanvasGrade::entry_to_restore() const {
  const GradeEntry& earlier = latest_->earlier;
  GradeEntry entry{
      .score = earlier.score, .rubric = current_.rubric_assessment, .verdict = earlier.verdict};
  for (const GradeEntry& each : ours_) {
    for (const auto& [id, row] : each.rubric) {
      if (!has_same_row(each.rubric, earlier.rubric, id))
        copy_row(earlier.rubric, id, entry.rubric);
    }
  }
  if (latest_->sent.late && has_late_status(current_, latest_->sent)) entry.late = earlier.late;
  return entry;
}

Posting CanvasGrade::record_of_undo(const GradeEntry& entry) const {
  Posting posting = *latest_;
  posting.on_the_way = on_the_way_to(entry);
  return posting;
}

}  // namespace homeroom::staff
