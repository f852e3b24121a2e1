#include "gradebook/grade.hpp"

#include <gmock/gmock.h>

#include <random>

namespace homeroom::gradebook {
namespace {

constexpr auto criterion = Mark::Kind::criterion;
constexpr auto accept = Mark::Kind::accept;
constexpr auto adjust = Mark::Kind::adjust;
constexpr auto total = Mark::Kind::total;
constexpr auto remove = Mark::Kind::remove;
using testing::ElementsAre;
using testing::IsEmpty;

const std::vector<Criterion> style{{.name = "Style", .points = 4, .id = "_1"}};

// The tests are out of 10, and the work is "a".
struct Student : Records {
  explicit Student(std::optional<double> tested) : Records{{.id = "ann", .work = "a"}} {
    test(tested);
  }

  void test(std::optional<double> tested) {
    report.score = tested;
    report.max_score = 10;
    report.failure = tested ? Omittable<Message>{} : Message{"The sandbox stopped"};
  }
  // As staff would make it, looking at the grade as it is now.
  void mark(Mark made, std::span<const Criterion> rubric = {}) {
    made.version = std::ssize(marks) + 1;
    made.work = *attempt.work;
    made.contents = attempt.contents;
    if (report.score) made.tested = *report.score;
    if (made.kind == accept || made.kind == Mark::Kind::total)
      made.flag_keys = grade(rubric).flag_keys;
    if (!made.comment && made.kind != criterion) made.comment = "Why";
    marks.push_back(made);
  }
  SubmissionResult grade(std::span<const Criterion> rubric = {}) const {
    return grade_of(*this, rubric);
  }
};

MATCHER_P2(Is, status, score, "") {
  return arg.status == status && arg.score == std::optional<double>{score};
}

TEST(Grade, IsTheTestsScoreWhenNothingElseIsKnown) {
  EXPECT_THAT(Student{7}.grade(), Is(Status::graded, 7));
  EXPECT_THAT(Student{std::nullopt}.grade(), Is(Status::not_graded, std::nullopt));
}

TEST(Grade, WaitsForStaffToJudgeOrAcceptEachCriterion) {
  Student ann{7};
  EXPECT_THAT(ann.grade(style), Is(Status::needs_review, 7));
  ann.proposal = {.scores = {{0, 3}}};
  EXPECT_THAT(ann.grade(style), Is(Status::needs_review, 10));
  ann.mark({criterion, "Style", 2});
  EXPECT_THAT(ann.grade(style), Is(Status::graded, 9));
}

TEST(Grade, LetsStaffMakeGoodAFailedReview) {
  Student ann{7};
  ann.proposal = {.failure = "The review failed"};
  EXPECT_THAT(ann.grade(style), Is(Status::not_graded, std::nullopt));
  ann.mark({criterion, "Style", 2});
  EXPECT_THAT(ann.grade(style), Is(Status::graded, 9));
}

TEST(Grade, KnowsAnAcceptedFlagByItsCodeAndNotItsWords) {
  Student ann{7};
  ann.report.flags = {{FlagCode::missing_library, "It needs numpy.", "numpy"}};
  EXPECT_THAT(ann.grade(), Is(Status::needs_review, 7));
  ann.mark({accept});
  ann.report.flags[0].text = "numpy is not installed.";
  EXPECT_THAT(ann.grade(), Is(Status::graded, 7));
  ann.report.flags[0].subject = "pandas";
  EXPECT_THAT(ann.grade(), Is(Status::needs_review, 7));
}

TEST(Grade, FollowsACriterionByItsCanvasId) {
  Student ann{7};
  ann.mark({.kind = criterion, .criterion = "Neatness", .points = 3, .criterion_id = "_1"});
  EXPECT_THAT(ann.grade(style), Is(Status::graded, 10));
  const std::vector<Criterion> other{{.name = "Style", .points = 4}};
  EXPECT_THAT(ann.grade(other).flag_codes, ElementsAre(FlagCode::criterion_gone));
}

TEST(Grade, HoldsAMarkWhoseCriterionIsWorthAnotherAmount) {
  Student ann{7};
  ann.mark({.kind = criterion, .criterion = "Style", .points = 2, .max_points = 2});
  EXPECT_THAT(ann.grade(style), Is(Status::needs_review, 9));
  ann.mark({accept}, style);
  EXPECT_THAT(ann.grade(style), Is(Status::graded, 9));
}

TEST(Grade, HoldsAnAdjustmentEachTimeTheTestedScoreChanges) {
  Student ann{5};
  ann.mark({.kind = adjust, .points = 3});
  EXPECT_THAT(ann.grade(), Is(Status::graded, 8));
  ann.test(10);
  EXPECT_THAT(ann.grade(), Is(Status::needs_review, 13));
  EXPECT_THAT(ann.grade().flag_codes, ElementsAre(FlagCode::outdated_adjustment));
  ann.mark({accept});
  EXPECT_THAT(ann.grade(), Is(Status::graded, 13));
  ann.test(9);
  EXPECT_THAT(ann.grade(), Is(Status::needs_review, 12));
  ann.mark({.kind = remove, .replaces = 1});
  EXPECT_THAT(ann.grade(), Is(Status::graded, 9));
}

TEST(Grade, BringsBackWhatATotalReplacedOnceThatIsRemoved) {
  Student ann{5};
  ann.mark({.kind = adjust, .points = 1});
  ann.mark({.kind = total, .points = 0});
  EXPECT_THAT(ann.grade(), Is(Status::graded, 0));
  ann.mark({.kind = remove, .replaces = 2});
  EXPECT_THAT(ann.grade(), Is(Status::graded, 6));
}

TEST(Grade, KeepsMarksWithTheSameBytesAndHoldsOthers) {
  Student ann{10};
  ann.attempt.contents = "bytes";
  ann.mark({.kind = total, .points = 0});
  ann.attempt.work = "renamed";
  EXPECT_THAT(ann.grade(), Is(Status::graded, 0));
  ann.attempt.contents = "one more newline";
  EXPECT_THAT(ann.grade(), Is(Status::needs_review, 10));
  EXPECT_EQ(ann.grade().earlier_marks->at(0).points, 0);
  // An older run is not held by what staff said of later work.
  ann.marks[0].run_number = 1;
  EXPECT_THAT(ann.grade().flag_codes, IsEmpty());
}

// Random histories of marking, regrading and handing in again.
TEST(Grade, KeepsItsPromisesThroughAnyHistory) {
  int final_grades = 0;
  for (unsigned seed = 0; seed < 500; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random{seed};
    const auto up_to = [&](int most) { return static_cast<double>(random() % (most + 1)); };
    Student ann{up_to(10)};
    std::vector<std::int64_t> versions;  // of her adjustments
    for (int step = 0; step < 12; ++step) {
      const SubmissionResult before = ann.grade(style);
      const unsigned action = random() % 8;
      if (action == 0) ann.test(random() % 5 == 0 ? std::nullopt : std::optional{up_to(10)});
      if (action == 1) ann.attempt.work = std::string(1, "abc"[random() % 3]);
      if (action == 2) ann.proposal = {.scores = {{0, up_to(4)}}};
      if (action == 3) ann.mark({criterion, "Style", up_to(4)});
      if (action == 4) ann.mark({accept}, style);
      if (action == 5) ann.mark({.kind = total, .points = up_to(14)}, style);
      if (action >= 6) ann.mark({.kind = adjust, .points = up_to(6) - 3});
      if (action >= 5) versions.push_back(std::ssize(ann.marks));
      if (action == 7) ann.mark({.kind = remove, .replaces = std::ssize(versions)});
      const SubmissionResult now = ann.grade(style);

      ASSERT_EQ(now.score.has_value(), now.status != Status::not_graded);
      ASSERT_EQ(now.flags.size(), now.flag_codes.size());
      if (action == 5) ASSERT_THAT(now, Is(Status::graded, ann.marks.back().points));
      if (action == 7) ASSERT_THAT(now, Is(before.status, before.score));
      // The lines that the student reads add up to the score.
      double sum = ann.report.score.value_or(0);
      for (const auto& each : now.criteria) sum += each.points.value_or(0);
      for (const auto& each : now.adjustments) sum += each.points;
      if (now.score) ASSERT_EQ(*now.score, std::max(sum, 0.0));
      // Marks of other bytes never move the score.
      Student alone = ann;
      std::erase_if(alone.marks, [&](const Mark& each) { return each.work != ann.attempt.work; });
      for (Mark& each : alone.marks) {
        if (each.replaces)
          each.replaces = std::ranges::count_if(alone.marks, [&](const Mark& other) {
            return other.is_adjustment() && other.version < each.version;
          });
      }
      ASSERT_EQ(alone.grade(style).score, now.score);
      if (now.status != Status::graded) continue;
      ++final_grades;
      // Nothing is final that staff have not seen beside this score of the tests.
      ASSERT_FALSE(now.earlier_marks);
      if (now.adjustments.empty()) ASSERT_FALSE(now.criteria.at(0).proposed);
      for (const Adjustment& adjustment : now.adjustments) {
        ASSERT_TRUE(std::ranges::any_of(alone.marks, [&](const Mark& each) {
          const std::int64_t made = versions.at(adjustment.number - 1);
          const bool vouches = each.version == made || (each.kind == accept && each.version > made);
          return vouches && each.tested.value_or(-1) == ann.report.score.value_or(-1);
        }));
      }
    }
  }
  EXPECT_GT(final_grades, 1000);
}

}  // namespace
}  // namespace homeroom::gradebook
