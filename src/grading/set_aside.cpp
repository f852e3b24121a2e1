#include "grading/set_aside.hpp"

#include <fmt/format.h>

#include <set>

#include "base/encoding.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "grading/compare.hpp"
#include "syntax/names.hpp"

namespace homeroom::grading {
namespace {

struct Source {
  std::string path;
  const Language* language;
  std::string code;
  bool is_notebook = false;
  std::optional<std::set<std::string>> parsed;

  std::string stem() const { return std::string{without_extension(file_name_of(path))}; }

  // Without those that any program or class may have.
  const std::set<std::string>& functions() {
    if (parsed) return *parsed;
    parsed.emplace();
    for (syntax::Name& name : syntax::names_in(code, language->name)) {
      if (name.role == syntax::Name::Role::function && name.text != "main" &&
          !name.text.starts_with("__"))
        parsed->insert(std::move(name.text));
    }
    return *parsed;
  }
};

std::optional<Source> source_of_file(const std::string& path, const File& file) {
  if (const Language* language = language_of_source(path)) {
    if (!language->is_source(path) || file.bytes.size() > limits::reviewed_bytes) return {};
    return Source{path, language, file.bytes};
  }
  if (extension_of(path) != "ipynb" && !is_r_markdown(path)) return {};
  const Language* language =
      find_language(is_r_markdown(path) ? "r" : notebook_language(file.bytes));
  const auto cells =
      language != nullptr ? code_cells(path, file.bytes, language->name) : std::nullopt;
  auto code = cells.transform(code_of);
  if (!code || code->size() > limits::reviewed_bytes) return {};
  return Source{path, language, std::move(*code), true};
}

Pattern pattern_of_word(std::string_view word, std::string_view before = "") {
  return Pattern::if_valid(fmt::format(R"((?m){}(^|\W)\Q{}\E($|\W))", before, word))
      .value_or(Pattern{R"(\z.)"});
}

Pattern pattern_of_import(const Source& source) {
  return pattern_of_word(source.stem(), R"(\b(import|from|require|source|include|mod)\b.*)");
}

// Whether the staff asked for this file, or something other than itself loads or builds it.
bool has_a_use(const Source& source, const Part& part, const Submission& arranged) {
  const std::string_view name = file_name_of(source.path);
  if (source.path == arranged.entry || pattern_of_word(name).found_in(part.mentions)) return true;
  if (source.is_notebook) return false;
  const Pattern word = pattern_of_word(source.stem());
  const Pattern imported = source.language->build.empty() ? pattern_of_import(source) : word;
  const auto uses_it = [&](const Files& files, const Pattern& in_code) {
    return std::ranges::any_of(files, [&](const auto& each) {
      const auto& [path, file] = each;
      if (path == source.path || one_of(extension_of(path), {"md", "txt"}) ||
          file.bytes.size() > limits::reviewed_bytes)
        return false;
      return (language_of_source(path) != nullptr ? in_code : word).found_in(file.bytes);
    });
  };
  return uses_it(arranged.files, imported) || uses_it(part.files, word) ||
         std::ranges::any_of(part.tests, [&](const Test& test) {
           return uses_it(test.files, word) || word.found_in(test.before + ' ' + test.call);
         });
}

bool adds_code(const Source& spare, const Source& graded) {
  std::set<std::string_view> known;
  for (const auto line : lines(graded.code)) known.insert(trim(line));
  static const Pattern no_code{R"(^($|#|//|%|!))"};
  return std::ranges::any_of(lines(spare.code), [&](std::string_view line) {
    return !known.contains(trim(line)) && !no_code.found_in(trim(line));
  });
}

// As main_final.py, main2.py and main (1).py are after main.py.
bool is_named_after(const Source& spare, const Source& graded) {
  const auto words = [](const Source& source) {
    return ' ' + join(split(ascii_lower(source.stem()), " _-.()[]"), " ") + ' ';
  };
  const std::string stem = ascii_lower(graded.stem());
  return words(spare).contains(words(graded)) ||
         (trim(stem, "0123456789") == stem &&
          trim(ascii_lower(spare.stem()), "0123456789") == stem);
}

bool share_most(const std::set<std::string>& one, const std::set<std::string>& other) {
  const auto common = std::ranges::count_if(one, [&](auto& name) { return other.contains(name); });
  return 2 * common > std::min(std::ssize(one), std::ssize(other));
}

bool is_version_of(Source& spare, Source& graded) {
  if (spare.language != graded.language || !adds_code(spare, graded)) return false;
  // Different classes have methods of the same names.
  static const Pattern has_class{R"((?m)^[\w ]*\b(class|impl|interface) +\w|\bfunc *\()"};
  if (!is_named_after(spare, graded))
    return !has_class.found_in(spare.code) && share_most(spare.functions(), graded.functions());
  if (!spare.functions().empty() && !graded.functions().empty())
    return share_most(spare.functions(), graded.functions());
  const Language& language = *spare.language;
  return !pattern_of_import(graded).found_in(spare.code) &&
         (language.build.empty() ||
          (language.has_main(spare.code) && language.has_main(graded.code)));
}

// Some editors add .txt, or no extension. Notes and saved output do not parse as code.
std::optional<Source> source_of_text(const std::string& path, const File& file,
                                     const Language& language) {
  auto decoded =
      one_of(extension_of(path), {"txt", ""}) && file.bytes.size() <= limits::reviewed_bytes
          ? decode(file.bytes)
          : std::nullopt;
  if (!decoded || !decoded->text.contains('(') || !syntax::parses(decoded->text, language.name))
    return std::nullopt;
  return Source{path, &language, std::move(decoded->text)};
}

bool is_given(const std::string& path, const File& file, const Part& part) {
  return looks_like_test(path) ||
         (part.files.contains(path) && !part.has(Test::Kind::autograder)) ||
         part.is_untouched_starter(path, file);
}

}  // namespace

bool is_spare(const std::string& path, const Part& part, const Submission& arranged) {
  const auto source = source_of_file(path, arranged.files.at(path));
  return source && source->language->build.empty() && !has_a_use(*source, part, arranged);
}

std::optional<Flag> flag_of_second_version(const Part& part, const Submission& arranged) {
  // Each is compared with each other.
  constexpr std::size_t most_sources = 50;
  std::vector<Source> used;
  std::vector<Source> spare;
  if (arranged.files.size() < 2 ||
      std::ranges::count(arranged.flags, FlagCode::ambiguous_entry, &Flag::code) > 0)
    return std::nullopt;
  for (const auto& [path, file] : arranged.files) {
    if (used.size() + spare.size() == most_sources) break;
    if (is_given(path, file, part)) continue;
    if (auto source = source_of_file(path, file); source && !source->stem().empty())
      (has_a_use(*source, part, arranged) ? used : spare).push_back(std::move(*source));
    if (auto text = part.language != nullptr && !part.unlisted_language
                        ? source_of_text(path, file, *part.language)
                        : std::nullopt)
      spare.push_back(std::move(*text));
  }
  for (Source& each : spare) {
    for (Source& graded : used) {
      if (!is_version_of(each, graded)) continue;
      return Flag{FlagCode::ambiguous_entry,
                  fmt::format("{} was graded, and {} may be another version of it.", graded.path,
                              each.path),
                  graded.path};
    }
  }
  return std::nullopt;
}

std::optional<Variant> variant_with_files_set_aside(const Part& part, const Submission& arranged) {
  if (part.language == nullptr && !part.has(Test::Kind::cell)) return std::nullopt;
  std::vector<std::string> replaced;
  for (const auto& [path, given] : part.files) {
    const auto own = arranged.files.find(path);
    if (own != arranged.files.end() && language_of_source(path) != nullptr &&
        !looks_like_test(path) && !differs_only_in_whitespace(own->second.bytes, given.bytes) &&
        !part.is_untouched_starter(path, own->second))
      replaced.push_back(path);
  }
  if (replaced.empty() && part.leftovers.empty()) return std::nullopt;
  Variant variant{part};
  std::vector<std::string> causes;
  for (const std::string& path : replaced) {
    variant.part.files.erase(path);
    causes.push_back(fmt::format("the student's own {}, which the spec's replaces", path));
  }
  for (const auto& [path, file] : part.leftovers) {
    variant.part.files[path] = file;
    causes.push_back(fmt::format("the source folder's {}, which your notebook writes", path));
  }
  variant.flag = {FlagCode::replaced_file,
                  fmt::format("More tests pass with {}.", shorten(join(causes, ", or with "), 300)),
                  replaced.empty() ? part.leftovers.begin()->first : replaced.front()};
  return variant;
}

}  // namespace homeroom::grading
