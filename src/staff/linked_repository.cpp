#include "staff/linked_repository.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"
#include "core/clients.hpp"
#include "grading/intake/roster.hpp"
#include "languages/language.hpp"
#include "services/github/activity.hpp"
#include "services/github/client.hpp"
#include "services/github/commits.hpp"
#include "services/github/people.hpp"

namespace homeroom::staff {
namespace {

// Empty unless the last push by then was to another branch than the default one.
std::optional<std::string> branch_with_later_work(github::Api& api,
                                                  const github::Repository& repository,
                                                  const std::string& graded, Instant deadline) try {
  auto pushes = github::pushes_to(api, repository);
  std::erase_if(pushes, [&](const github::Push& each) {
    return each.at > deadline || each.branch == "gh-pages" ||
           each.branch.starts_with("dependabot/");
  });
  if (pushes.empty() || pushes.back().branch == repository.default_branch ||
      pushes.back().commit == graded)
    return std::nullopt;
  return shorten(one_line(pushes.back().branch), 60);
} catch (const Error& error) {
  // Older GitHub servers keep no list of pushes.
  if (error.code() != Code::not_found && error.code() != Code::forbidden) throw;
  return std::nullopt;
}

}  // namespace

grading::Flag flag_of_foreign(const std::string& repository, std::string_view why) {
  return {grading::FlagCode::foreign_repository,
          fmt::format("The link is to {}, which {}. Accept it only if it is this student's work. "
                      "Otherwise set a score, and the student sees nothing of it.",
                      repository, why),
          repository};
}

std::optional<std::string> repository_named_by(Context& context,
                                               const canvas::Attempt& attempt) try {
  if (attempt.submission_type != "online_url") return std::nullopt;
  return github::parse_address(github_api(context), attempt.url)
      .transform([](const github::Address& address) { return ascii_lower(address.full_name); });
} catch (const Error&) {
  return std::nullopt;  // The download will say what is wrong.
}

grading::Submission download_repository(Context& context, const canvas::Attempt& attempt,
                                        std::optional<Instant> due_at) {
  github::Api api = github_api(context);
  const auto address = github::parse_address(api, attempt.url);
  auto repository = address ? github::find_repository(api, address->full_name) : std::nullopt;
  if (address && !repository && api.has_fine_grained_token()) {
    throw Error{Code::credentials,
                {address->full_name + " is gone, or is private: a fine-grained GitHub token "
                                      "reaches no repository that a student has shared with you",
                 "Use a classic token with the repo scope."}};
  }
  if (address && !repository && github::accept_invitation(api, address->full_name))
    repository = github::find_repository(api, address->full_name);
  if (!repository) {
    throw Error{
        Code::not_found,
        {compose("{} is {}", shorten(one_line(attempt.url), 200),
                 address ? "gone, or your GitHub token cannot see it" : "not a GitHub repository"),
         "Ask the student for access, or set the score with {homeroom adjust --score}."}};
  }
  const github::Target target = github::target_of(api, *repository, *address);
  const auto in_time = target.can_move ? github::last_commit_by(api, *repository, target.commit,
                                                                *attempt.submitted_at)
                                       : target.commit;
  const std::string commit = in_time.value_or(target.commit);
  grading::Submission submission = grading::unpack(
      {.uploads = {{"repository.tar.gz", {}, github::download_archive(api, *repository, commit)}}});
  submission.commit = commit;
  submission.notes.push_back(fmt::format("{} was graded at commit {}.",
                                         shorten(one_line(attempt.url), 250), commit.substr(0, 7)));
  // The staff's token reads their solutions and exams, which the student could not have read.
  if (repository->visibility == github::Visibility::private_repository &&
      (repository->is_of_organization ||
       ascii_lower(repository->owner) == ascii_lower(github::account(api).login)))
    submission.flags.push_back(flag_of_foreign(ascii_lower(repository->full_name()),
                                               repository->is_of_organization
                                                   ? "is a private repository of an organization"
                                                   : "is a private repository of your own"));
  static const Pattern staff_only{"(?i)solution|answers|exam|grader|instructor|staff|[-_]key\\b"};
  if (repository->visibility == github::Visibility::private_repository &&
      submission.flags.empty() && staff_only.found_in(repository->name))
    submission.flags.push_back(
        flag_of_foreign(ascii_lower(repository->full_name()),
                        "is private, and is named as one of the staff's might be"));
  if (!in_time)
    submission.flags.push_back(
        {grading::FlagCode::late_commits,
         "Every commit is later than the submission, so the latest was graded."});
  const Instant deadline = std::max(due_at.value_or(now()), *attempt.submitted_at);
  if (commit != target.commit &&
      github::last_commit_by(api, *repository, target.commit, deadline) != commit) {
    submission.flags.push_back({grading::FlagCode::other_work,
                                "The repository has commits from after the hand-in and before the "
                                "deadline, which were not graded."});
  } else if (const auto branch = address->page.empty()
                                     ? branch_with_later_work(api, *repository, commit, deadline)
                                     : std::nullopt) {
    submission.flags.push_back(
        {grading::FlagCode::other_work,
         fmt::format("The branch {} has later work than {}, which was graded.", *branch,
                     repository->default_branch)});
  }
  if (!target.is_understood)
    submission.flags.push_back({grading::FlagCode::unread_link,
                                fmt::format("The link is to the repository's \"{}\" page, which "
                                            "names no commit, so the default branch was graded.",
                                            shorten(one_line(address->page), 50))});
  // The archive has one folder around everything.
  const std::string linked{address->page == "blob" ? file_name_of(address->rest) : ""};
  std::erase_if(submission.files, [&](const auto& each) {
    const std::string path = each.first.substr(each.first.find('/') + 1);
    if (linked.empty()) return !path.starts_with(target.folder);
    // A file that is linked may read data from anywhere, and no other program stands in for it.
    const Language* language = language_of_source(path);
    if (language == nullptr) return extension_of(path) == "ipynb" && path != target.folder + linked;
    return !path.starts_with(target.folder) ||
           (path == target.folder + language->entry && linked != language->entry &&
            language->is_source(linked) && language->build.empty());
  });
  if (!submission.files.empty() || target.folder.empty()) return submission;
  throw Error{Code::not_found,
              {fmt::format("Commit {} of {} has no folder {}", commit.substr(0, 7),
                           address->full_name, shorten(one_line(target.folder), 100)),
               "Look at the link, and set the score with {homeroom adjust --score}."}};
}

}  // namespace homeroom::staff
