#include <fmt/core.h>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "core/declare.hpp"
#include "courses/fields.hpp"
#include "courses/material/course_hit.hpp"
#include "courses/material/library.hpp"
#include "courses/material/module_cache.hpp"
#include "courses/selection.hpp"
#include "search/searcher.hpp"

namespace homeroom::operations {
namespace {

struct SearchInput : courses::CourseChoice {
  std::optional<std::string> query;
  std::int64_t limit = 5;
};
BOOST_DESCRIBE_STRUCT(SearchInput, (courses::CourseChoice), (query, limit))

struct ModuleSearchInput : SearchInput {
  bool refresh = false;
};
BOOST_DESCRIBE_STRUCT(ModuleSearchInput, (SearchInput), (refresh))

struct Hits {
  canvas::Id course_id = 0;
  std::string query;
  std::int64_t limit = 0;
  search::Mode search_mode{};
  std::vector<courses::CourseHit> results;
  Messages warnings;
};
BOOST_DESCRIBE_STRUCT(Hits, (), (course_id, query, limit, search_mode, results, warnings))

search::Query query_of(const Context& context, const SearchInput& input, search::Shelf shelf) {
  if (!input.query || input.query->size() > limits::query_bytes)
    throw Error{Code::usage,
                {compose("The query is missing, or over {} bytes", limits::query_bytes),
                 "Pass a few words or a question with {--query}."}};
  if (input.limit < 0 || std::cmp_greater(input.limit, limits::hits))
    throw Error{Code::usage,
                {fmt::format("The limit must be from 0 to {}", limits::hits),
                 "Ask for fewer, or for 0 to get the usual number."}};
  const std::size_t usual = *context.settings().count("COURSE_CONTEXT_DEFAULT_LIMIT");
  const std::size_t limit = input.limit == 0 ? usual : input.limit;
  return {.text = *input.query, .shelf = shelf, .limit = trim(*input.query).empty() ? 0 : limit};
}

Hits find(Context& context, search::Materials& materials, const search::Query& query,
          const SearchInput& input) {
  const canvas::Id course_id = materials.holder().course_id;
  search::Results results = context.searcher().search(
      materials, query, search::Effort::whatever_it_takes, context.progress());
  return {course_id,
          *input.query,
          input.limit,
          results.mode,
          courses::course_hits(results.hits, course_id),
          std::move(results.warnings)};
}

Hits in_documents(Context& context, const SearchInput& input) {
  const search::Query query = query_of(context, input, search::Shelf::documents);
  search::Materials materials = courses::documents_of(context, input);
  Hits hits = find(context, materials, query, input);
  if (hits.results.empty() && materials.sources(search::Shelf::documents).empty())
    hits.warnings.emplace_back(
        "You have no documents for this course. Add some with {homeroom ingest-pdf}.");
  return hits;
}

Hits in_modules(Context& context, const ModuleSearchInput& input) {
  using enum courses::Freshness;
  const search::Query query = query_of(context, input, search::Shelf::modules);
  [[maybe_unused]] const auto loading =
      in_background([&] { context.searcher().warm_up(search::Effort::whatever_it_takes); });
  auto [materials, warnings] = courses::read_modules(context, courses::open_course(context, input),
                                                     input.refresh ? now : within_ttl);
  Hits hits = find(context, materials, query, input);
  add_once(hits.warnings, warnings);
  return hits;
}

std::vector<Cell> highlighted(const courses::CourseHit& hit) {
  std::vector<Cell> pieces;
  std::int64_t place = 0;
  for_each_character(hit.excerpt, [&](Character character) {
    const bool is_match = std::ranges::any_of(
        hit.highlights, [&](const auto& each) { return each.start <= place && place < each.end; });
    const Tone tone = is_match ? Tone::match : Tone::plain;
    if (pieces.empty() || pieces.back().tone != tone) pieces.emplace_back("", tone);
    pieces.back().text += character.bytes;
    ++place;
  });
  return pieces;
}

View present_search(const Hits& output) {
  View view{
      .closing = fmt::format(
          "{}, by {}.", counted(output.results.size(), "hit"),
          output.search_mode == search::Mode::hybrid ? "keywords and meaning" : "keywords only"),
      .warnings = output.warnings};
  for (const courses::CourseHit& hit : output.results)
    view.entries.push_back(
        {hit.section_title,
         {hit.place(), fmt::format("distance {:.2f}", hit.distance), hit.url.value_or("")},
         highlighted(hit)});
  return view;
}

FieldNotes search_notes() {
  FieldNotes notes = courses::course_notes();
  notes.insert(notes.end(), {{.name = "query",
                              .help = "Words or a question",
                              .placeholder = "TEXT",
                              .required_remotely = true},
                             {"limit", "How many hits; 5 by default", "N"}});
  return notes;
}

}  // namespace

Operation search_documents() {
  return declare(
      {.name = "search_course_context",
       .command = "search-context",
       .route = Route{"POST", "/courses/{course_id}/context/search"},
       .caller = Caller::user,
       .effect = Effect::reads,
       .summary = "Search the documents that you have ingested for a course",
       .examples = {"homeroom search-context --course-id 12 --query 'conjugate priors'"}},
      search_notes(), in_documents, present_search);
}

Operation search_modules() {
  FieldNotes notes = search_notes();
  notes.push_back({"refresh", "Read the modules again, though they were read a moment ago"});
  return declare(
      {.name = "search_course_modules",
       .command = "search-modules",
       .route = Route{"POST", "/courses/{course_id}/modules/search"},
       .caller = Caller::user,
       .effect = Effect::reads,
       .summary = "Search the pages, assignments and discussions in a course's modules",
       .examples = {"homeroom search-modules --course-id 12 --query 'how does A* choose a node?'"}},
      notes, in_modules, present_search);
}

}  // namespace homeroom::operations
