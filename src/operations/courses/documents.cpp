#include <fmt/core.h>

#include "base/text.hpp"
#include "core/declare.hpp"
#include "courses/fields.hpp"
#include "courses/material/library.hpp"
#include "courses/selection.hpp"
#include "operations/courses/documents_view.hpp"
#include "search/searcher.hpp"

namespace homeroom::operations {
namespace {

using search::Shelf;

struct Documents {
  std::vector<courses::DocumentSummary> documents;
};
BOOST_DESCRIBE_STRUCT(Documents, (), (documents))

struct RemoveInput : courses::CourseChoice {
  std::string document_id;
};
BOOST_DESCRIBE_STRUCT(RemoveInput, (courses::CourseChoice), (document_id))

Documents documents_in(search::Materials& materials) {
  Documents output;
  for (const auto& source : materials.sources(Shelf::documents))
    output.documents.push_back(courses::summarize(source, materials.holder().course_id));
  std::ranges::sort(output.documents, {}, [](const auto& each) {
    return std::pair{ascii_lower(each.document_name), each.document_id};
  });
  return output;
}

Documents stored_documents(Context& context, const courses::CourseChoice& input) {
  search::Materials materials = courses::documents_of(context, input);
  return documents_in(materials);
}

Documents remove(Context& context, const RemoveInput& input) {
  search::Materials materials = courses::documents_of(context, input);
  Documents found = documents_in(materials);
  const bool is_id = std::ranges::count(found.documents, input.document_id,
                                        &courses::DocumentSummary::document_id) > 0;
  std::erase_if(found.documents, [&](const auto& each) {
    return (is_id ? each.document_id : each.document_name) != input.document_id;
  });
  if (found.documents.size() != 1) {
    throw Error{input.document_id.empty() ? Code::usage : Code::no_such_item,
                {compose("\"{}\" is not the id or name of one document", input.document_id),
                 "Use an id that {homeroom list-documents} shows."}};
  }
  materials.remove(Shelf::documents, found.documents.front().document_id);
  // Its text should not stay in the index until the next search.
  context.searcher().search(materials, {.limit = 0}, search::Effort::what_is_ready,
                            context.progress());
  return found;
}

View present_list(const Documents& output) {
  View view = documents_view(output.documents);
  view.closing = output.documents.empty()
                     ? "No documents. Add some with `homeroom ingest-pdf`; those added with a "
                       "Canvas token show only with it."
                     : "Total: " + counted(output.documents.size(), "document");
  return view;
}

View present_removed(const Documents& output) {
  return {.closing = fmt::format("Removed {}.", output.documents.front().document_name)};
}

}  // namespace

Operation list_documents() {
  return declare({.name = "list_course_documents",
                  .command = "list-documents",
                  .route = Route{"GET", "/courses/{course_id}/documents"},
                  .caller = Caller::user,
                  .effect = Effect::reads,
                  .summary = "List the documents that you have ingested for a course",
                  .examples = {"homeroom list-documents --course-id 12"}},
                 courses::course_notes(), stored_documents, present_list);
}

Operation remove_document() {
  FieldNotes notes = courses::course_notes();
  notes.push_back({.name = "document_id",
                   .help = "Its id or name",
                   .placeholder = "DOCUMENT",
                   .positional = true,
                   .required_remotely = true});
  return declare({.name = "remove_course_document",
                  .command = "remove-document",
                  .route = Route{"DELETE", "/courses/{course_id}/documents/{document_id}"},
                  .caller = Caller::user,
                  .effect = Effect::removes,
                  .summary = "Take a document out of a course's search",
                  .examples = {"homeroom remove-document --course-id 12 slides.pdf"}},
                 notes, remove, present_removed);
}

}  // namespace homeroom::operations
