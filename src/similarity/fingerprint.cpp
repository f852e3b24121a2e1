#include "similarity/fingerprint.hpp"

#include <algorithm>
#include <functional>
#include <unordered_map>
#include <utility>

namespace homeroom::similarity {
namespace {

// So that a table or a run of like lines cannot outweigh the rest.
constexpr Hash most_repeats = 9;

template <class Projection>
Hash hash_by(const Statement& statement, Projection part) {
  Hash hash = 0;
  for (const Term& term : statement.terms) hash = mix(hash, std::invoke(part, term));
  return hash;
}

// Whether a name is the student's own depends on the rest of the code, so here none counts.
Hash outline_of(const Statement& statement) {
  return hash_by(statement, [](const Term& term) {
    return term.kind == Term::Kind::own_name || term.kind == Term::Kind::library_name ? 0
                                                                                      : term.shape;
  });
}

Hash pair_at(const std::vector<Statement>& statements, std::size_t second) {
  return mix(outline_of(statements[second - 1]), outline_of(statements[second]));
}

std::vector<bool> which_are_given(const std::vector<Statement>& statements,
                                  const Starter& starter) {
  std::vector<bool> is_given(statements.size());
  for (std::size_t index = 0; index < statements.size() && !starter.statements.empty(); ++index) {
    if (starter.statements.contains(hash_by(statements[index], &Term::text)))
      is_given[index] = true;
    if (index > 0 && starter.statements.contains(pair_at(statements, index)))
      is_given[index] = is_given[index - 1] = true;
  }
  return is_given;
}

void add_structure(const Statement& statement, Hash shape,
                   std::unordered_map<Hash, Hash>& last_uses, std::vector<Hash>& features) {
  const auto& terms = statement.terms;
  for (std::size_t index = 0; index < terms.size(); ++index) {
    const Term& term = terms[index];
    features.push_back(mix(mix(index > 0 ? terms[index - 1].shape : 0, term.shape),
                           index + 1 < terms.size() ? terms[index + 1].shape : 0));
    if (term.kind == Term::Kind::string) features.push_back(term.text);
    if (term.kind != Term::Kind::own_name) continue;
    const Hash use = mix(shape, index);
    if (const Hash before = std::exchange(last_uses[term.text], use); before != 0)
      features.push_back(mix(before, use));
  }
}

// Each repeat becomes a feature of its own.
std::vector<Hash> numbered(std::vector<Hash> features) {
  std::ranges::sort(features);
  std::vector<Hash> distinct;
  Hash repeat = 0;
  for (std::size_t index = 0; index < features.size(); ++index) {
    repeat = index > 0 && features[index] == features[index - 1] ? repeat + 1 : 0;
    if (repeat < most_repeats) distinct.push_back(mix(features[index], repeat));
  }
  distinct.shrink_to_fit();
  return distinct;
}

}  // namespace

void Starter::add(const std::vector<SourceFile>& files) {
  const Code code = read_code(files);
  vocabulary.insert(code.comment_words.begin(), code.comment_words.end());
  for (std::size_t index = 0; index < code.statements.size(); ++index) {
    statements.insert(hash_by(code.statements[index], &Term::text));
    if (index > 0) statements.insert(pair_at(code.statements, index));
    for (const Term& term : code.statements[index].terms) vocabulary.insert(term.text);
  }
}

Fingerprint fingerprint_of(const std::vector<SourceFile>& files, const Starter& starter) {
  Code code = read_code(files);
  const std::vector<bool> is_given = which_are_given(code.statements, starter);
  Fingerprint print;
  std::vector<Hash>& words = code.comment_words;
  std::unordered_map<Hash, Hash> last_uses;
  for (std::size_t index = 0; index < code.statements.size(); ++index) {
    const Statement& statement = code.statements[index];
    if (statement.is_dead || is_given[index]) continue;
    const Hash shape = hash_by(statement, &Term::shape);
    add_structure(statement, shape, last_uses, print.structure);
    for (const Term& term : statement.terms) {
      if (term.kind != Term::Kind::word) words.push_back(term.text);
    }
    print.regions.push_back({shape, static_cast<std::uint32_t>(statement.terms.size()),
                             statement.file, statement.first_line, statement.last_line});
  }
  print.structure = numbered(std::move(print.structure));
  std::ranges::sort(words);
  std::ranges::unique_copy(words, std::back_inserter(print.vocabulary));
  std::erase_if(print.vocabulary, [&](Hash word) { return starter.vocabulary.contains(word); });
  return print;
}

}  // namespace homeroom::similarity
