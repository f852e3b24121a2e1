#include "gradebook/grade.hpp"

#include <algorithm>
#include <ranges>

#include "gradebook/live_marks.hpp"

namespace homeroom::gradebook {
namespace {

using Kind = Mark::Kind;

bool is_for(const Mark& mark, const std::string& work, const std::optional<std::string>& contents) {
  return mark.work == work || (mark.contents && mark.contents == contents);
}

bool is_same(std::optional<double> one, std::optional<double> other) {
  return one && other ? std::abs(*one - *other) < 1e-6 : one == other;
}

std::string tested_text(std::optional<double> score) {
  return score ? points_text(*score) : "no score";
}

void undo_rounding(TestReport& report, double total) {
  if (report.score && !report.is_score_stated && report.max_score > 0 && report.adds_up_to(total))
    report.score = rounded(*report.score * total / std::exchange(report.max_score, total));
}

grading::Flags flags_of_total(const TestReport& report, double total) {
  if (!report.score) return {};
  const std::string most = points_text(total);
  if (!report.is_score_stated && report.max_score > 0 && !is_same(report.max_score, total)) {
    const std::string listed = points_text(report.max_score);
    return {{FlagCode::other_total,
             compose("Its tests add up to {}, and the run is out of {}.", listed, most),
             listed + ' ' + most}};
  }
  if (*report.score <= total || is_same(report.score, total)) return {};
  const std::string score = points_text(*report.score);
  return {{FlagCode::above_total,
           compose("The tests gave {}, and the run is out of {}.", score, most),
           score + ' ' + most}};
}

class Grading {
 public:
  Grading(Records& records, std::span<const Criterion> rubric, const Guide& guide)
      : records_{records}, rubric_{rubric}, guide_{guide} {
    const std::string work = records.attempt.work_or_number();
    for (const LiveMark& each : live_marks(records.marks)) {
      if (is_for(*each.mark, work, records.attempt.contents)) {
        own_.push_back(each);
      } else if (each.mark->run_number <= records.run_number && each.mark->kind != Kind::accept &&
                 each.mark->kind != Kind::zero && each.mark->kind != Kind::reuse &&
                 each.mark->kind != Kind::answer) {
        others_.push_back(each.mark);
      }
    }
  }

  SubmissionResult grade() {
    take_report();
    take_proposal();
    take_marks();
    hold_for_earlier_marks();

    const bool is_judged = std::ranges::all_of(
        result_.criteria, [](const auto& each) { return each.points && !each.proposed; });
    const bool has_total = !adjustments_.empty() && adjustments_.front().mark->kind == Kind::total;
    // Staff can do the work of a review that failed, but not that of the tests.
    const bool is_made_good = result_.tested && is_judged && !result_.criteria.empty();
    if (result_.reason && !has_total && !is_made_good) {
      result_.status = Status::not_graded;
      return std::move(result_);
    }
    result_.reason.reset();
    add_up();
    result_.status = !is_held_ && (is_judged || has_total) ? Status::graded : Status::needs_review;
    return std::move(result_);
  }

 private:
  void raise(const Flag& flag, bool is_settled) {
    result_.flags.push_back(flag.text);
    result_.flag_codes.push_back(flag.code);
    result_.flag_keys.push_back(flag.key());
    is_held_ |= !is_settled;
  }

  void raise_all(const grading::Flags& flags) {
    for (const Flag& flag : flags) {
      const auto has_seen = [&](const LiveMark& each) {
        return std::ranges::count(each.mark->flag_keys, flag.key()) > 0;
      };
      raise(flag, std::ranges::any_of(own_, has_seen));
      result_.is_untied |=
          flag.code == FlagCode::foreign_repository &&
          std::ranges::none_of(own_, [&](const LiveMark& each) {
            // Whoever has set a score in its place has judged it to be another's.
            return each.mark->kind == Kind::accept && has_seen(each) &&
                   std::ranges::none_of(own_, [&](const LiveMark& other) {
                     return other.mark->kind == Kind::total && other.since < each.since;
                   });
          });
    }
  }

  template <class Test>
  bool has_mark_after(std::int64_t version, Test test) const {
    return std::ranges::any_of(own_, [&](const LiveMark& each) {
      return each.mark->version > version && test(*each.mark);
    });
  }

  void take_report() {
    TestReport& report = records_.report;
    double most = records_.total.value_or(report.max_score);
    undo_rounding(report, most);
    const std::optional<ZeroCause> zero = zero_cause_of(report, most);
    add_flags(report.flags, flags_of_total(report, most));
    // No other work could earn more.
    if (rubric_.empty() && report.score >= most)
      std::erase_if(report.flags,
                    [](const Flag& flag) { return flag.code == FlagCode::other_work; });
    result_.is_score_stated = report.is_score_stated.has_value();
    static_cast<Attempt&>(result_) = std::move(records_.attempt);
    result_.version = std::ssize(records_.marks);
    result_.tested = report.score;
    result_.reason = std::move(report.failure);
    result_.tests = std::move(report.tests);
    result_.rules = std::move(report.rules);
    result_.notes = std::move(report.notes);
    result_.output = std::move(report.output);
    result_.withheld = report.withheld;
    if (records_.is_past_due) reveal(result_, grading::Reveal::after_due_date);
    if (records_.is_published) reveal(result_, grading::Reveal::after_published);

    for (const Criterion& each : rubric_) {
      most += each.points;
      if (report.score) result_.criteria.push_back({.name = each.name, .max_points = each.points});
    }
    result_.max_score = rounded(most);
    if (!zero) return raise_all(report.flags);

    const bool is_accepted =
        records_.is_zero_final || has_mark_after(0, [&](const Mark& mark) {
          return (mark.kind == Kind::zero || mark.kind == Kind::accept || mark.is_adjustment()) &&
                 is_same(mark.tested, result_.tested);
        });
    const bool is_accepted_by_cause =
        has_mark_after(0, [](const Mark& mark) { return mark.kind == Kind::zero; });
    for (const Flag& flag : report.flags)
      is_accepted&& is_accepted_by_cause&& is_explained_by(flag, *zero) ? raise(flag, true)
                                                                        : raise_all({flag});
    if (is_accepted) return;
    result_.zero_cause = *zero;
    raise({FlagCode::zero, compose("It earned nothing from the tests: {}.", text_of(*zero))},
          false);
  }

  void take_proposal() {
    if (!records_.proposal || !result_.tested) return;
    Proposal& proposal = *records_.proposal;
    result_.reason = std::move(proposal.failure);
    result_.review = std::move(proposal.review);
    for (grading::ProposedScore& each : proposal.scores) {
      CriterionResult& criterion = result_.criteria.at(each.criterion);
      criterion = {
          criterion.name, each.points, criterion.max_points, each.reason, std::move(each.evidence),
          true,           {},          each.points,          each.reason};
      for (Evidence& finding : criterion.evidence) {
        if (const auto* comment = guide_.comment(finding.reusable.value_or(0)))
          finding.comment = comment->text;
      }
    }
    raise_all(proposal.flags);
  }

  // Canvas's id outlasts a change of name.
  std::optional<std::size_t> place_of(const Mark& mark) const {
    const auto fit = [&](const Criterion& each) {
      return (2 * int{each.id == mark.criterion_id}) + int{each.name == mark.criterion};
    };
    const auto best = std::ranges::max_element(rubric_, {}, fit);
    if (best == rubric_.end() || fit(*best) == 0 || result_.criteria.empty()) return std::nullopt;
    return best - rubric_.begin();
  }

  void take_marks() {
    std::map<std::size_t, const Mark*> scored;    // by place in the rubric
    std::map<std::string, const Mark*> homeless;  // by name
    for (const LiveMark& each : own_) {
      const Mark& mark = *each.mark;
      if (mark.kind == Kind::comment)
        result_.comment = mark.comment->empty() ? Omittable<std::string>{} : *mark.comment;

      if (mark.kind == Kind::annotate) annotate(mark);
      result_.is_accepted |= mark.kind == Kind::accept || mark.kind == Kind::zero;
      if (mark.kind == Kind::total) adjustments_.clear();
      if (mark.is_adjustment()) adjustments_.push_back(each);
      if (mark.kind != Kind::criterion) continue;
      const auto place = place_of(mark);
      if (place) judge(result_.criteria[*place], rubric_[*place], mark);
      if (mark.points) (place ? scored[*place] : homeless[*mark.criterion]) = &mark;
    }
    for (const auto& [place, mark] : scored) hold_if_changed(result_.criteria[place], *mark);
    // With every criterion judged, one that is gone was dropped on purpose.
    if (std::ranges::all_of(result_.criteria,
                            [](const auto& each) { return each.points && !each.proposed; }))
      return;
    for (const auto& [name, mark] : homeless) {
      raise({FlagCode::criterion_gone,
             compose("Staff gave {} for \"{}\", which is no longer a criterion.",
                     points_text(*mark->points), name),
             name},
            true);
    }
  }

  void annotate(const Mark& mark) {
    const ReusableComment* shared = guide_.comment(mark.reusable.value_or(0));
    if (mark.reusable && shared == nullptr) return;
    const bool counts =
        shared != nullptr && std::ranges::none_of(result_.annotations, [&](const Annotation& each) {
          return each.reusable == shared->number;
        });
    result_.annotations.push_back({mark.version, shared != nullptr ? shared->text : *mark.comment,
                                   counts ? shared->points : 0, mark.reusable, mark.place});
    if (!counts || shared->points <= 0 || is_same(mark.tested, result_.tested)) return;
    // It may have made up for a test that has since been mended.
    raise_all({{FlagCode::outdated_adjustment,
                compose("Comment {} gave points when the tests gave {}, and they now give {}.",
                        shared->number, tested_text(mark.tested), tested_text(result_.tested)),
                fmt::format("comment {} {}", shared->number, tested_text(result_.tested))}});
  }

  // By its words, or else by its place if the levels are as many as before.
  static Omittable<std::int64_t> level_meant(const Criterion& defined, const Mark& mark) {
    if (!mark.level) return {};
    const auto& levels = defined.levels;
    if (std::ranges::count(levels, mark.level->description, &grading::Level::description) == 1)
      return 1 + (std::ranges::find(levels, mark.level->description, &grading::Level::description) -
                  levels.begin());
    return mark.level->out_of == std::ssize(levels) ? Omittable<std::int64_t>{mark.level->number}
                                                    : std::nullopt;
  }

  static void judge(CriterionResult& criterion, const Criterion& defined, const Mark& mark) {
    if (!mark.points) {
      criterion.reason = mark.comment;
      return;
    }
    const auto level = level_meant(defined, mark);
    if (!level && mark.points > criterion.max_points) return;
    // The model's words were for its own score.
    if (criterion.points != mark.points && criterion.proposed) {
      criterion.reason.reset();
      criterion.evidence.clear();
    }
    criterion.points = level ? defined.levels[*level - 1].points : mark.points;
    criterion.level = level;
    criterion.is_typed = !mark.is_models;
    if (mark.comment) criterion.reason = mark.comment;
    criterion.proposed.reset();
  }

  // 4 out of 4 is not 4 out of 10.
  void hold_if_changed(const CriterionResult& criterion, const Mark& mark) {
    if (criterion.level) return;
    if (mark.level && is_same(mark.max_points, criterion.max_points))
      return raise_all(
          {{FlagCode::criterion_changed,
            compose("Staff gave \"{}\" a level that it no longer has.", criterion.name),
            criterion.name + " level"}});
    if (mark.points <= criterion.max_points &&
        is_same(mark.max_points.value_or(criterion.max_points), criterion.max_points))
      return;
    const bool is_settled = has_mark_after(mark.version, [&](const Mark& later) {
      return std::ranges::count(later.flag_keys, rescaled(criterion, mark).key()) > 0;
    });
    raise(rescaled(criterion, mark), is_settled);
  }

  static Flag rescaled(const CriterionResult& criterion, const Mark& mark) {
    const std::string most = points_text(criterion.max_points);
    return {
        FlagCode::criterion_changed,
        mark.points > criterion.max_points
            ? compose("Staff gave \"{}\" more than it is now worth.", criterion.name)
            : compose("Staff gave \"{}\" {} out of {}, and it is now out of {}.", criterion.name,
                      points_text(*mark.points), points_text(*mark.max_points), most),
        criterion.name + ' ' + most};
  }

  void hold_for_earlier_marks() {
    if (others_.empty()) return;
    const Mark& latest = **std::ranges::max_element(others_, {}, &Mark::version);
    if (has_mark_after(latest.version, [](const Mark& later) { return later.kind == Kind::reuse; }))
      return;
    const bool is_settled = has_mark_after(latest.version, [](const Mark& later) {
      return later.kind == Kind::accept || later.kind == Kind::total;
    });
    raise({FlagCode::earlier_marks,
           "Staff marked other files of this student's, and those marks do not carry over."},
          is_settled);
    if (is_settled) return;
    Marks& shown = result_.earlier_marks.emplace(Marks{});
    for (const Mark* each : others_) {
      if (!is_for(*each, latest.work, latest.contents)) continue;
      // Of marks that overwrite each other, the last is enough.
      std::erase_if(shown, [&](const Mark& before) {
        return each->kind == Kind::total
                   ? before.is_adjustment()
                   : !each->is_adjustment() && each->kind != Kind::annotate &&
                         before.kind == each->kind && before.criterion == each->criterion &&
                         (each->points || !before.points) && (each->comment || !before.comment);
      });
      const ReusableComment* shared = guide_.comment(each->reusable.value_or(0));
      if (each->reusable && shared == nullptr) continue;
      shown.push_back(*each);
      if (shared != nullptr) shown.back().comment = shared->text;
    }
  }

  bool is_as_seen(const Mark& mark) const {
    return is_same(mark.tested, result_.tested) &&
           is_same(mark.max_points.value_or(result_.max_score), result_.max_score);
  }

  void add_up() {
    double score = result_.tested.value_or(0);
    for (const CriterionResult& each : result_.criteria) score += each.points.value_or(0);
    // A total that staff set takes in the annotations before it.
    const bool has_total = !adjustments_.empty() && adjustments_.front().mark->kind == Kind::total;
    double after_total = 0;
    for (const Annotation& each : result_.annotations)
      (has_total && each.id > adjustments_.front().mark->version ? after_total : score) +=
          each.points;
    score = std::max(score, 0.0);  // or it would swallow a point that staff add
    for (const auto& [number, mark, since] : adjustments_) {
      const double points = mark->kind == Kind::total ? *mark->points - score : *mark->points;
      result_.adjustments.push_back({rounded(points), *mark->comment, number});
      score += points;
      // It may have made up for a test that has since been mended or dropped.
      if (is_as_seen(*mark)) continue;
      raise(
          {FlagCode::outdated_adjustment,
           is_same(mark->tested, result_.tested)
               ? compose(
                     "Adjustment {} was made when the work was out of {}, and it is now out of {}.",
                     number, points_text(*mark->max_points), points_text(result_.max_score))
               : compose("Adjustment {} was made when the tests gave {}, and they now give {}.",
                         number, tested_text(mark->tested), tested_text(result_.tested)),
           std::to_string(number)},
          has_mark_after(since, [&](const Mark& later) {
            return later.kind == Kind::accept && is_as_seen(later);
          }));
    }
    result_.score = rounded(std::max(score + after_total, 0.0));
  }

  Records& records_;
  std::span<const Criterion> rubric_;
  const Guide& guide_;
  std::vector<LiveMark> own_;          // of these bytes
  std::vector<const Mark*> others_;    // of other bytes, which were graded no later
  std::vector<LiveMark> adjustments_;  // from the last total on
  SubmissionResult result_;
  bool is_held_ = false;
};

}  // namespace

void reveal(SubmissionResult& result, grading::Reveal occasion) {
  for (TestResult& test : result.tests) {
    if (test.shown == occasion) test.hidden.reset();
  }
  if (std::ranges::none_of(result.tests,
                           [](const TestResult& test) { return test.hidden.has_value(); }))
    result.withheld.reset();
}

SubmissionResult grade_of(Records records, std::span<const Criterion> rubric, const Guide& guide) {
  return Grading{records, rubric, guide}.grade();
}

}  // namespace homeroom::gradebook
