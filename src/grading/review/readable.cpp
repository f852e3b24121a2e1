#include "grading/review/readable.hpp"

#include <fmt/core.h>

#include "base/assets.hpp"
#include "base/text.hpp"
#include "grading/intake/source_text.hpp"
#include "grading/spec/toml_table.hpp"

namespace homeroom::grading {
namespace {

// A longer .txt is data.
constexpr std::size_t most_plain_text_bytes = 100'000;

struct Kinds {
  std::vector<std::string> prose;
  std::vector<std::string> documents;
  std::map<std::string, Pattern> code;  // a string, or a comment as group 1
};

const Kinds& kinds() {
  static const Kinds all = [] {
    const toml::table document = toml::parse(asset("review/files.toml"));
    const TomlTable top{document, "files.toml"};
    Kinds read{top.texts("prose"), top.texts("documents")};
    for (const TomlTable& code : top.tables("code")) {
      const Pattern pattern{fmt::format("({})|{}", *code.text("comment"), *code.text("string"))};
      for (const auto& extension : code.texts("extensions")) read.code.emplace(extension, pattern);
    }
    return read;
  }();
  return all;
}

auto by_grammar(const std::string& language) {
  return [language](std::string_view text) { return syntax::prose_in(text, language); };
}

auto by_pattern(const Pattern& pattern) {
  return [&pattern](std::string_view text) {
    using enum syntax::Prose::Kind;
    std::vector<syntax::Prose> found;
    for (const auto& match : pattern.find_all(text))
      found.push_back({match[1].empty() ? string : comment, match[0]});
    return found;
  };
}

std::string as_text(std::string_view bytes) {
  // C and C++ reach here in the encoding that they were handed in with.
  const std::string text = is_text(bytes) ? std::string{without_byte_order_mark(bytes)}
                                          : to_utf8(std::string{bytes}, "Latin1");
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

class Sorter {
 public:
  Sorter(const Files& files, const Part& part) : files_{files}, part_{part} {}

  void add(const std::string& path, const std::string& bytes) {
    const std::string extension = extension_of(path);
    const std::string kind = extension.empty() ? ascii_lower(file_name_of(path)) : extension;
    const bool is_document = std::ranges::count(kinds().documents, kind) > 0;
    const bool is_prose = std::ranges::count(kinds().prose, kind) > 0 &&
                          (kind != "txt" || bytes.size() <= most_plain_text_bytes);
    const Language* language = language_of(path);
    const bool is_code = language != nullptr || kinds().code.contains(kind);
    if (bytes.contains('\0') || (!is_code && !is_prose && kind != "ipynb")) {
      sorted.unreadable.push_back(path);
      if (is_document || is_code || is_prose) sorted.documents.push_back(path);
    } else if (kind == "ipynb") {
      add_notebook(path, bytes);
    } else if (is_prose) {
      if (one_of(kind, {"rmd", "qmd"}))
        add_extracted(path + " (code)", r_markdown_code(bytes), "r");
      sorted.readable.push_back({path, as_text(bytes)});
    } else if (language != nullptr) {
      sorted.readable.push_back({path, as_text(bytes), by_grammar(language->name)});
    } else {
      sorted.readable.push_back({path, as_text(bytes), by_pattern(kinds().code.at(kind))});
    }
  }

  Sorted sorted;

 private:
  const Language* language_of(const std::string& path) const {
    if (part_.language != nullptr && part_.language->is_source_or_header(path))
      return part_.language;
    // From the end, so that a header is read as C++, which takes in C.
    const auto found =
        std::find_if(languages().rbegin(), languages().rend(),
                     [&](const Language& each) { return each.is_source_or_header(path); });
    return found != languages().rend() ? &*found : nullptr;
  }

  void add_notebook(const std::string& path, const std::string& bytes) {
    const auto code = notebook_code(bytes);
    if (!code) {
      sorted.unreadable.push_back(path);
      return sorted.documents.push_back(path);
    }
    add_extracted(path + " (code)", *code, "python");
    sorted.readable.push_back({path + " (text)", as_text(notebook_text(bytes))});
  }

  // Unless it was taken out for the tests already.
  void add_extracted(const std::string& path, const std::string& code,
                     const std::string& language) {
    if (std::ranges::none_of(files_, [&](const auto& each) { return each.second.bytes == code; }))
      sorted.readable.push_back({path, as_text(code), by_grammar(language)});
  }

  const Files& files_;
  const Part& part_;
};

}  // namespace

Sorted sort_files(const Files& files, const Part& part) {
  Sorter sorter{files, part};
  for (const auto& [path, file] : files) {
    const auto is_same = [&](const auto& starter) { return starter.second.bytes == file.bytes; };
    const bool is_staffs = !part.has(Test::Kind::autograder) && part.files.contains(path);
    if (!is_staffs && !file_name_of(path).starts_with('.') &&
        std::ranges::none_of(part.starter, is_same))
      sorter.add(path, file.bytes);
  }
  return std::move(sorter.sorted);
}

}  // namespace homeroom::grading
