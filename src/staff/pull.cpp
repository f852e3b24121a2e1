#include "staff/pull.hpp"

#include <fmt/core.h>

#include "base/archive.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "brief/secrets.hpp"
#include "gradebook/assignments.hpp"
#include "services/canvas/gradebook.hpp"
#include "services/canvas/submissions.hpp"
#include "staff/attempt_files.hpp"
#include "staff/linked_repository.hpp"
#include "staff/repositories/pushed_work.hpp"

namespace homeroom::staff {
namespace {

using grading::Handin;

// As Canvas's zip spells it, which is the form that the anonymizer knows.
std::string run_together(const canvas::Person& person) {
  std::string name;
  for_each_character(fold(person.sortable_name.empty() ? person.name : person.sortable_name),
                     [&](Character each) {
                       if (is_letter_or_digit(each.code)) name += each.bytes;
                     });
  return name;
}

// Students hand in the one file that they corrected, and expect the others to stay.
bool is_only_a_part(const canvas::Attempt& attempt, const std::vector<canvas::Attempt>& history) {
  const auto size_of = [](const canvas::Attempt& each) {
    const auto sources = std::ranges::count_if(each.attachments, [](const auto& file) {
      return language_of_source(file.display_name) != nullptr;
    });
    return sources > 0 ? sources : std::ssize(each.attachments);
  };
  return !attempt.attachments.empty() &&
         !is_archive_name(attempt.attachments.front().display_name) &&
         std::ranges::any_of(history, [&](const canvas::Attempt& each) {
           return each.attempt < attempt.attempt && size_of(each) > size_of(attempt);
         });
}

class Lister {
 public:
  Lister(Context& context, const courses::CanvasAssignment& canvas, const PullRequest& request,
         const grading::Spec& spec)
      : context_{context},
        canvas_{canvas},
        request_{request},
        text_name_{name_for_text(spec)},
        is_tested_{std::ranges::any_of(spec.parts, [](const auto& part) {
          return !part.tests.empty() || !part.rules.empty();
        })} {}

  grading::Roster list() {
    context_.progress()("Listing the submissions");
    listed_ = canvas_.submissions->all({"user", "group", "submission_history"});
    leave_out_test_student();
    if (canvas_.assignment.anonymous_grading) take_names_from_roster();
    const gradebook::CanvasPlace place{canvas_.source->origin(), canvas_.course_id,
                                       canvas_.assignment.id};
    // They may be a colleague's, and Canvas has just shown that this user is on the staff too.
    const auto record = RepositoryRecord::at(context_.database(), place);
    grading::Roster roster =
        take(std::move(listed_),
             record ? record->with_pushes(context_, request_.pushes) : std::vector<HandedOut>{});
    if (!roster.handins.empty() || request_.may_be_empty) return roster;
    throw Error{Code::not_found,
                {fmt::format("Nobody has handed in \"{}\"{}", canvas_.assignment.name,
                             request_.as_of ? " by that time" : ""),
                 "Check the assignment, or try again later."}};
  }

  grading::Roster take(std::vector<canvas::Submission> listed,
                       const std::vector<HandedOut>& repositories) {
    listed_ = std::move(listed);
    std::ranges::sort(listed_, {}, &canvas::Submission::user_id);
    for (const HandedOut& each : repositories) {
      for (const Team::Member& member : each.team.members) repository_of_[member.id] = &each;
    }
    for (const canvas::Submission& each : listed_) add(each);
    if (!late_pushes_.empty())
      roster_.warnings.push_back(
          compose("Pushes after the deadline were not graded, for {}. To count them, give a later "
                  "time with {--as-of}.",
                  shorten(join(late_pushes_, ", "), 400)));
    flag_shared_repositories();
    // Until it locks, Canvas takes late work.
    roster_.is_past_due =
        canvas_.assignment.lock_at.value_or(now()) <= now() &&
        std::ranges::all_of(listed_, [](const canvas::Submission& each) {
          return each.excused || (each.cached_due_date && each.cached_due_date <= now());
        });
    return std::move(roster_);
  }

 private:
  std::vector<canvas::Person> people(std::string_view role) const {
    return canvas::people_in(canvas_.submissions->api(), canvas_.course_id, {role});
  }

  void leave_out_test_student() try {
    for (const canvas::Person& person : people("student_view")) {
      const auto found = std::ranges::find(listed_, person.id, &canvas::Submission::user_id);
      if (found == listed_.end() || request_.only == std::to_string(person.id)) continue;
      if (found->submitted_at)
        roster_.warnings.push_back(compose(
            "The Test Student's work is left out. To grade it alone, give {--only} the id {}.",
            person.id));
      listed_.erase(found);
    }
  } catch (const Error& error) {
    if (error.code() != Code::forbidden) throw;
    roster_.warnings.emplace_back(
        "Canvas does not let this token list the course's people, so its Test Student may be "
        "counted.");
  }

  // Staff are not shown them. They are needed to keep them from a model.
  void take_names_from_roster() {
    std::map<canvas::Id, canvas::Person> students;
    for (canvas::Person& each : people("student")) students[each.id] = std::move(each);
    for (canvas::Submission& each : listed_) each.user = students[each.user_id];
  }

  const canvas::Attempt* attempt_of(const canvas::Submission& submission) const {
    const canvas::Attempt* chosen = nullptr;
    const auto consider = [&](const canvas::Attempt& each) {
      if (each.submitted_at && (!request_.as_of || each.submitted_at <= request_.as_of) &&
          (chosen == nullptr || each.attempt > chosen->attempt))
        chosen = &each;
    };
    consider(submission);
    std::ranges::for_each(submission.submission_history, consider);
    return chosen;
  }

  void flag_shared_repositories() {
    for (const auto& [repository, places] : places_of_repository_) {
      const std::string& group = roster_.handins[places.front()].pulled->group;
      if (!of_excused_.contains(repository) && std::ranges::all_of(places, [&](std::size_t place) {
            return place == places.front() ||
                   (!group.empty() && roster_.handins[place].pulled->group == group);
          }))
        continue;
      for (const std::size_t place : places)
        roster_.handins[place].pulled->flags.push_back(flag_of_foreign(
            repository, fmt::format("{} students who are not a group handed in",
                                    places.size() + of_excused_.count(repository))));
    }
  }

  // The group's is that of whoever has longest.
  std::optional<Instant> deadline_of(const canvas::Submission& each, const Team& team) const {
    std::optional<Instant> last = each.cached_due_date;
    for (const Team::Member& member :
         canvas_.assignment.grades_groups() ? team.members : std::vector<Team::Member>{}) {
      const auto other =
          std::ranges::lower_bound(listed_, member.id, {}, &canvas::Submission::user_id);
      if (last && other != listed_.end() && other->user_id == member.id)
        last = other->cached_due_date ? std::max(last, other->cached_due_date) : std::nullopt;
    }
    return last;
  }

  // False unless what counts is the repository that the student was given.
  bool add_pushed(const canvas::Submission& each, const canvas::Attempt* attempt,
                  const std::string& name) {
    if (each.excused || !repository_of_.contains(each.user_id)) return false;
    const HandedOut& known = *repository_of_.at(each.user_id);
    if (attempt != nullptr &&
        repository_named_by(context_, *attempt) != ascii_lower(known.made.repository->full_name()))
      return false;
    std::optional<Instant> deadline =
        request_.as_of ? request_.as_of : deadline_of(each, known.team);
    // Handing in its address is how to be late, with Canvas's penalty.
    if (deadline && attempt != nullptr) deadline = std::max(deadline, attempt->submitted_at);
    const auto work = work_at(known, deadline);
    if (!work) return false;
    if (canvas_.assignment.grades_groups() &&
        !place_of_team_.emplace(known.team.key, roster_.handins.size()).second) {
      roster_.other_names.push_back(run_together(each.user));
      Handin::Pulled& group = *roster_.handins[place_of_team_[known.team.key]].pulled;
      group.state.members.push_back(each.user_id);
      if (group.team) group.team->members.push_back(name);
      return true;
    }
    if (work->flags.empty() && deadline && !known.pushes.all.empty() &&
        known.pushes.all.back().at > deadline)
      late_pushes_.push_back(std::to_string(each.user_id));
    const Instant due = deadline_of(each, known.team).value_or(work->push.at);
    const std::int64_t seconds_late = std::max<std::int64_t>(0, (work->push.at - due).count());
    Handin& handin = roster_.handins.emplace_back(
        Handin{.id = std::to_string(each.user_id),
               .name = run_together(each.user),
               .is_late = seconds_late > 0,
               .pulled = Handin::Pulled{name,
                                        work->push.at,
                                        seconds_late,
                                        {attempt != nullptr ? attempt->attempt : 0,
                                         each.attempt,
                                         {each.user_id},
                                         each.raw_score()},
                                        known.team.members.size() > 1 ? known.team.key : "",
                                        work->flags,
                                        each.cached_due_date}});
    if (!canvas_.assignment.anonymous_grading)
      handin.pulled->url = known.made.repository->url + "/tree/" + work->push.commit;
    if (known.team.members.size() > 1) handin.pulled->team = {known.team.name, {name}};
    load_from_push(context_, known, work->push, handin);
    return true;
  }

  void add(const canvas::Submission& each) {
    const std::string id = std::to_string(each.user_id);
    const bool is_anonymous = canvas_.assignment.anonymous_grading;
    const std::string name =
        is_anonymous
            ? ""
            : with_directions_marked(one_line(
                  each.user.sortable_name.empty() ? each.user.name : each.user.sortable_name));
    const bool shares_grade = canvas_.assignment.grades_groups() && each.group.id != 0;
    const canvas::Attempt* attempt = attempt_of(each);
    if (add_pushed(each, attempt, name)) return;
    if (const auto repository = attempt != nullptr && each.excused
                                    ? repository_named_by(context_, *attempt)
                                    : std::nullopt)
      of_excused_.insert(*repository);
    if (attempt == nullptr || each.excused) {
      roster_.other_names.push_back(run_together(each.user));
      roster_.absent.push_back(
          {id, name.empty() ? Omittable<std::string>{} : name,
           each.excused ? grading::Absent::Reason::excused : grading::Absent::Reason::missing});
      return;
    }
    if (shares_grade && !place_of_group_.emplace(each.group.id, roster_.handins.size()).second) {
      roster_.other_names.push_back(run_together(each.user));
      Handin::Pulled& group = *roster_.handins[place_of_group_[each.group.id]].pulled;
      if (attempt->submitted_at > *group.submitted_at + std::chrono::minutes{1})
        grading::add_flags(
            group.flags,
            {{grading::FlagCode::later_group_work,
              "Another member of the group handed in later work, which was not graded."}});
      group.team->members.push_back(name);
      return group.state.members.push_back(each.user_id);
    }
    if (const auto repository = repository_named_by(context_, *attempt))
      places_of_repository_[*repository].push_back(roster_.handins.size());
    // Canvas works lateness out for the latest attempt, and may repeat that for earlier ones.
    const bool is_earlier = attempt != &each && each.cached_due_date;
    const std::int64_t seconds_late =
        is_earlier
            ? std::max<std::int64_t>(0, (*attempt->submitted_at - *each.cached_due_date).count())
            : static_cast<std::int64_t>(attempt->seconds_late);

    std::map<std::int64_t, Instant> earlier;
    for (const canvas::Attempt& other : each.submission_history) {
      if (other.submitted_at && other.attempt < attempt->attempt)
        earlier[other.attempt] = *other.submitted_at;
    }
    roster_.handins.push_back(
        {.id = id,
         .name = run_together(each.user),
         .is_late = is_earlier ? seconds_late > 0 : attempt->late,
         .is_from_canvas = true,
         .pulled =
             Handin::Pulled{name,
                            attempt->submitted_at,
                            seconds_late,
                            {attempt->attempt, each.attempt, {each.user_id}, each.raw_score()},
                            each.group.id != 0 ? std::to_string(each.group.id) : "",
                            {},
                            each.cached_due_date,
                            std::move(earlier)},
         .load =
             [&context = context_, canvas = canvas_, attempt = *attempt,
              due_at = each.cached_due_date, text_name = text_name_,
              is_tested = is_tested_](const grading::Wanted&) {
               return download_attempt(context, canvas, attempt, due_at, text_name, is_tested);
             },
         .source = grading::source_named(fmt::format(
             "canvas {} {} {} {}", id, attempt->attempt, rfc3339(*attempt->submitted_at),
             attempt->submission_type == "online_text_entry"           ? text_name_
             : attempt->submission_type == "online_url" && !is_tested_ ? "untested"
                                                                       : ""))});
    Handin::Pulled& pulled = *roster_.handins.back().pulled;
    if (const auto url = Url::parse(attempt->url); url && attempt->submission_type == "online_url")
      pulled.url = url->text;
    if (is_only_a_part(*attempt, each.submission_history))
      pulled.flags.push_back(
          {grading::FlagCode::other_work,
           "An earlier attempt had more files, which were not graded with this one."});
    if (each.group.id != 0) pulled.team = {is_anonymous ? "" : one_line(each.group.name), {name}};
    if (repository_of_.contains(each.user_id) &&
        !repository_of_.at(each.user_id)->pushes.all.empty())
      roster_.handins.back().pulled->flags.push_back(
          {grading::FlagCode::unread_link,
           "What was handed in to Canvas was graded, and not what was pushed to " +
               repository_of_.at(each.user_id)->made.repository->full_name() + '.'});
  }

  Context& context_;
  const courses::CanvasAssignment& canvas_;
  const PullRequest& request_;
  std::string text_name_;
  bool is_tested_;

  std::vector<canvas::Submission> listed_;

  std::map<canvas::Id, const HandedOut*> repository_of_;
  std::map<std::string, std::size_t> place_of_team_;
  std::vector<std::string> late_pushes_;
  std::map<canvas::Id, std::size_t> place_of_group_;
  std::map<std::string, std::vector<std::size_t>> places_of_repository_;
  std::set<std::string> of_excused_;
  grading::Roster roster_{.has_canvas_ids = true};
};

}  // namespace

ClassInCanvas class_in_canvas(Context& context, const PullRequest& request,
                              const grading::Spec& spec) {
  const courses::AssignmentChoice& choice = request.choice;
  if (!choice.url && !choice.assignment_id) {
    throw Error{Code::usage,
                {"grade needs the submissions, or an assignment to pull them from",
                 "Give the submissions, or add {--course-id} and {--assignment-id}. {?terminal}Run "
                 "it as {homeroom grade SPEC SUBMISSIONS}."}};
  }
  const courses::CanvasAssignment canvas = courses::open_assignment(context, choice);
  const gradebook::CanvasPlace place{canvas.source->origin(), canvas.course_id,
                                     canvas.assignment.id};
  return {place, canvas.assignment, [&context, canvas, request, &spec] {
            return Lister{context, canvas, request, spec}.list();
          }};
}

grading::Roster roster_of(Context& context, const courses::CanvasAssignment& canvas,
                          const grading::Spec& spec, std::vector<canvas::Submission> listed,
                          const std::vector<HandedOut>& repositories) {
  return Lister{context, canvas, {}, spec}.take(std::move(listed), repositories);
}

std::optional<canvas::Assignment> assignment_in_canvas(
    Context& context, const courses::AssignmentChoice& choice) try {
  if (!choice.assignment_id || (!choice.course_id && !choice.course)) return std::nullopt;
  return courses::open_assignment(context, choice).assignment;
} catch (const Error&) {
  return std::nullopt;  // A zip is graded without Canvas, and the reports then ask for the points.
}

}  // namespace homeroom::staff
