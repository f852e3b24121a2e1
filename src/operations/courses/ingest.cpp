#include <fmt/core.h>

#include "base/files.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "core/call.hpp"
#include "core/declare.hpp"
#include "courses/fields.hpp"
#include "courses/material/library.hpp"
#include "courses/material/module_files.hpp"
#include "courses/selection.hpp"
#include "operations/courses/documents_view.hpp"
#include "operations/given_file.hpp"
#include "search/searcher.hpp"

namespace homeroom::operations {
namespace {

struct IngestInput : courses::CourseChoice, InlineFile {
  std::optional<std::string> file_path;
  std::optional<std::string> document_name;
  bool from_modules = false;
};
BOOST_DESCRIBE_STRUCT(IngestInput, (courses::CourseChoice, InlineFile),
                      (file_path, document_name, from_modules))

struct Failure {
  std::string document_name;
  Message error;
};
BOOST_DESCRIBE_STRUCT(Failure, (), (document_name, error))

struct IngestResult {
  std::string status = "ingested";
  canvas::Id course_id = 0;
  std::optional<std::string> document_id;  // when there is just one
  std::optional<std::string> document_name;
  std::int64_t chunk_count = 0;
  std::string collection;
  std::optional<fs::path> storage_path;
  search::Mode search_mode{};
  std::vector<courses::DocumentSummary> documents;
  std::vector<Failure> failures;
  Messages warnings;
};
BOOST_DESCRIBE_STRUCT(IngestResult, (),
                      (status, course_id, document_id, document_name, chunk_count, collection,
                       storage_path, search_mode, documents, failures, warnings))

std::vector<courses::Incoming> named_files(Context& context, const IngestInput& input,
                                           Messages& warnings) {
  if (input.file_path && !input.content_base64 && !context.identity().is_remote)
    return courses::files_at(*input.file_path, warnings);
  const auto given = given_file(context, input.file_path, input, limits::document_bytes);
  if (!given) return {};
  return {
      {given->name, given->name, "", {given->name}, [file = std::make_shared<GivenFile>(*given)] {
         return std::string{file->bytes()};
       }}};
}

IngestResult handle_ingest(Context& context, const IngestInput& input) {
  IngestResult result;
  std::vector<courses::Incoming> files = named_files(context, input, result.warnings);
  if (files.empty() && !input.from_modules) {
    if (context.identity().is_remote)
      throw BadInput{{{"missing", "file_path", explain(no_file_given("file_path")).local()}}};
    throw Error{Code::usage,
                {"Nothing was named to ingest",
                 "Pass {--file-path} with a file or folder, or {--from-modules}."}};
  }
  const bool is_folder = input.file_path && !context.identity().is_remote &&
                         std::filesystem::is_directory(*input.file_path);
  const bool is_one_file = !input.from_modules && !is_folder;
  if (input.document_name && !is_one_file)
    throw Error{Code::usage,
                {"{--document-name} names one file", "Leave it out, or ingest that file alone."}};
  if (input.document_name && !one_line(*input.document_name).empty()) {
    files.front().name = shorten(one_line(*input.document_name), 200);
    files.front().naming = courses::Naming::chosen;
  }
  search::Materials materials = courses::documents_of(context, input);
  result.course_id = materials.holder().course_id;
  result.collection = materials.holder().collection;
  result.storage_path = context.searcher().folder();
  make_private_folder(*result.storage_path);
  [[maybe_unused]] const auto loading =
      in_background([&] { context.searcher().warm_up(search::Effort::whatever_it_takes); });
  if (input.from_modules)
    std::ranges::move(
        courses::module_files(context, courses::open_course(context, input), result.warnings),
        std::back_inserter(files));

  courses::Ingested ingested = courses::ingest(context, materials, files);
  if (is_one_file && !ingested.failures.empty()) throw Error{ingested.failures.front().second};
  for (const auto& [name, error] : ingested.failures)
    result.failures.push_back({name, explain(error)});
  if (!result.failures.empty())
    result.status = ingested.documents.empty() ? "failed" : "partly_ingested";
  result.documents = std::move(ingested.documents);
  for (const auto& each : result.documents) result.chunk_count += each.chunk_count;
  if (result.documents.size() == 1)
    std::tie(result.document_id, result.document_name) =
        std::tie(result.documents[0].document_id, result.documents[0].document_name);

  const search::Results prepared =
      context.searcher().prepare(materials, search::Shelf::documents, context.progress());
  result.search_mode = prepared.mode;
  add_once(result.warnings, ingested.warnings);
  add_once(result.warnings, prepared.warnings);
  return result;
}

View present_ingest(const IngestResult& output) {
  View view = documents_view(output.documents);
  view.closing = fmt::format("Ingested {} in {} into course {}, collection {}.",
                             counted(output.documents.size(), "document"),
                             counted(output.chunk_count, "chunk"), output.course_id,
                             one_line(output.collection));
  view.warnings = output.warnings;
  for (const Failure& failure : output.failures) view.warnings.push_back(failure.error);
  view.failed = !output.failures.empty();
  return view;
}

}  // namespace

Operation ingest() {
  FieldNotes notes = courses::course_notes();
  notes.insert(notes.end(),
               {{"file_path", "A PDF, DOCX, PPTX, Markdown, HTML or text file, or a folder of them",
                 "FILE", Reach::file},
                {"document_name", "What to call it; its file's name by default", "NAME"},
                {"from_modules", "Take the slides and files that the course's modules link to"}});
  return declare({.name = "ingest_course_document",
                  .command = "ingest-pdf",
                  .route = Route{"POST", "/courses/{course_id}/documents/ingest"},
                  .caller = Caller::user,
                  .effect = Effect::writes,
                  .summary = "Add documents to a course's search, replacing any of the same name",
                  .examples = {"homeroom ingest-pdf --course-id 12 --file-path slides/",
                               "homeroom ingest-pdf --course-id 12 --from-modules"},
                  .in_app = "the course's Documents"},
                 with_inline_file(notes), handle_ingest, present_ingest);
}

}  // namespace homeroom::operations
