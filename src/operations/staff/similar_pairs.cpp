// What comparing a run's code found, for staff.
#include "core/declare.hpp"
#include "gradebook/stored_run.hpp"
#include "operations/staff/runs.hpp"

namespace homeroom::operations {
namespace {

using grading::ComparedFile;

struct PairChoice : RunChoice {
  std::int64_t rank = 0;
};
BOOST_DESCRIBE_STRUCT(PairChoice, (RunChoice), (rank))

struct PairWithCode : grading::SimilarPair {
  std::vector<ComparedFile> files;  // none for a pair far down the list
};
BOOST_DESCRIBE_STRUCT(PairWithCode, (grading::SimilarPair), (files))

grading::Similarity pairs_of_run(Context& context, const RunChoice& input) {
  gradebook::Run run = gradebook::read_summary(context.database(), context.owner(), input.run_id);
  gradebook::read_similarity(context.database(), run);
  return run.similarity.value_or(grading::Similarity{});
}

PairWithCode pair_with_code(Context& context, const PairChoice& input) {
  gradebook::Run run = gradebook::read_summary(context.database(), context.owner(), input.run_id);
  gradebook::read_similarity(context.database(), run);
  if (!run.similarity || input.rank < 1 || input.rank > std::ssize(run.similarity->pairs))
    throw Error{Code::no_such_item,
                {"The run has no such pair", "Give its place in the run's list, from 1."}};
  PairWithCode pair{run.similarity->pairs[input.rank - 1]};
  gradebook::read_similar_sources(context.database(), run, {pair.a, pair.b});
  pair.files = std::move(*run.similarity->sources);
  return pair;
}

}  // namespace

std::vector<Operation> similar_pair_operations() {
  return {declare({.name = "list_similar_pairs",
                   .route = Route{"GET", "/runs/{run_id}/similarity"},
                   .caller = Caller::key_holder,
                   .effect = Effect::reads,
                   .summary = "List a run's most similar pairs of submissions"},
                  {run_note()}, pairs_of_run),
          declare({.name = "get_similar_pair",
                   .route = Route{"GET", "/runs/{run_id}/similarity/{rank}"},
                   .caller = Caller::key_holder,
                   .effect = Effect::reads,
                   .summary = "Show one similar pair, with the code of both"},
                  {run_note(), required("rank", "Its place in the list, from 1")}, pair_with_code)};
}

}  // namespace homeroom::operations
