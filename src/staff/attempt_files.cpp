#include "staff/attempt_files.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "brief/from_html.hpp"
#include "brief/secrets.hpp"
#include "brief/typed_text.hpp"
#include "services/canvas/submissions.hpp"
#include "staff/linked_repository.hpp"
#include "workspaces/linked_files.hpp"

namespace homeroom::staff {

std::string name_for_text(const grading::Spec& spec) {
  const grading::Part& part = spec.parts.at(0);
  return part.language != nullptr && !part.tests.empty()
             ? fmt::format("text.{}", ascii_lower(part.language->extension()))
             : "text.txt";
}

grading::Submission download_attempt(Context& context, const courses::CanvasAssignment& canvas,
                                     const canvas::Attempt& attempt, std::optional<Instant> due_at,
                                     const std::string& text_name, bool is_tested) {
  if (attempt.submission_type == "online_url") try {
      return download_repository(context, attempt, due_at);
    } catch (const Error& error) {
      if (is_tested || error.code() == Code::unavailable || is_storage_failure(error)) throw;
      // Staff can follow it, and mark what they find.
      return {.files = {{"link.url", {brief::without_secrets(attempt.url, {}) + '\n'}}},
              .flags = {{grading::FlagCode::unread_link,
                         "The work is a link, which only a person can open."}}};
    }
  grading::Handin fetched;
  grading::Flags flags;
  const auto add_file = [&](const std::string& name, std::string bytes) {
    fetched.uploads.push_back({name, {}, std::move(bytes)});
  };
  if (attempt.submission_type == "online_text_entry") {
    brief::TypedText typed = brief::typed_text(attempt.body);
    // Typed code could print a picture that only the staff may read.
    auto pictures = typed.media > 0 && text_name == "text.txt"
                        ? workspaces::fetch_pictures({canvas}, brief::from_html(attempt.body))
                        : std::vector<workspaces::Picture>{};
    if (typed.media > 0)
      flags.push_back(
          {grading::FlagCode::unseen_media,
           std::ssize(pictures) < typed.media
               ? "The typed answer holds a picture, recording or file that is not shown "
                 "here. Look at it in SpeedGrader."
               : "The typed answer holds a picture, which only a person can judge."});
    for (std::size_t index = 0; index < pictures.size(); ++index)
      add_file(fmt::format("picture {}.{}", index + 1, extension_of(pictures[index].name)),
               std::move(pictures[index].bytes));
    add_file(text_name, brief::without_secrets(typed.text, {}));
  } else {
    std::size_t size = 0;
    for (const canvas::Attachment& file : attempt.attachments) size += file.size;
    if (size > limits::submission_bytes)
      throw Error{Code::too_large,
                  {"The submission holds more than " + megabytes(limits::submission_bytes),
                   "Ask the student for their own files alone."}};
    for (const canvas::Attachment& file : attempt.attachments)
      add_file(file.display_name, canvas.submissions->download(file));
  }
  if (fetched.uploads.empty()) {
    throw Error{Code::invalid_input,
                {fmt::format("Canvas has no file, text or address for this {} submission",
                             attempt.submission_type),
                 "Look at it in SpeedGrader, and set its score with {homeroom adjust --score}."}};
  }
  grading::Submission submission = grading::unpack(fetched);
  grading::add_flags(submission.flags, flags);
  return submission;
}

}  // namespace homeroom::staff
