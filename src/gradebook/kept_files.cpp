#include "gradebook/kept_files.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "languages/source_text.hpp"

namespace homeroom::gradebook {
namespace {

constexpr char unknown_type[] = "application/octet-stream";

bool is_worth_a_download(std::string_view path) {
  return one_of(extension_of(path),
                {"doc", "docx", "heic", "html", "ipynb", "key", "md", "odp", "ods", "odt", "pages",
                 "ppt", "pptx", "rmd", "rtf", "tex", "xls", "xlsx"}) ||
         std::ranges::any_of(languages(),
                             [&](const Language& each) { return each.is_source_or_header(path); });
}

std::optional<std::string> text_of(const std::string& path, const std::string& bytes) try {
  if (bytes.size() > limits::reviewed_bytes) return std::nullopt;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    return readable_text(to_utf8(bytes, "UTF-16"));
  if (bytes.contains('\0') || extension_of(path) == "rtf") return std::nullopt;
  return readable_text(bytes);
} catch (const Error&) {
  return std::nullopt;  // it only began like UTF-16
}

void add_download(const std::string& path, std::string base64, KeptFiles& kept) {
  kept.list.push_back({path, {}, media_type_of(path)});
  kept.base64[path] = std::move(base64);
}

bool add_notebook(const std::string& path, const std::string& bytes, KeptFiles& kept) {
  const auto cells = notebook_cells(bytes);
  if (!cells) return false;
  int pictures = 0;
  for (const NotebookCell& cell : *cells) {
    kept.list.push_back({fmt::format("{} ({})", path, cell.label), readable_text(cell.source)});
    for (const std::string& picture : cell.pictures) {
      if (const auto png = from_base64(picture))
        add_download(fmt::format("{} (picture {}).png", path, ++pictures), to_base64(*png), kept);
    }
  }
  add_download(path, to_base64(bytes), kept);
  return true;
}

// The largest go without their text, so that no data file crowds out the code.
void fit_texts(const Files& handed_in, KeptFiles& kept) {
  std::multimap<std::size_t, KeptFile*> by_size;
  for (KeptFile& file : kept.list) {
    if (file.text) by_size.emplace(file.text->size(), &file);
  }
  std::size_t total = 0;
  for (const auto& [size, file] : by_size) {
    total += size;
    if (total <= limits::reviewed_bytes) continue;
    file->text.reset();
    if (!handed_in.contains(file->path) || !is_worth_a_download(file->path)) continue;
    file->media_type = unknown_type;
    kept.base64[file->path] = to_base64(handed_in.at(file->path).bytes);
  }
}

bool has_quote(const KeptFile& file, const Evidence& evidence) {
  if (!file.text) return false;
  const auto all = lines(*file.text);
  return evidence.line >= 1 && evidence.line <= std::ssize(all) &&
         printable(all[evidence.line - 1]).contains(evidence.quote);
}

}  // namespace

std::string media_type_of(std::string_view path) {
  static const std::map<std::string, std::string> types{
      {"avif", "image/avif"}, {"bmp", "image/bmp"},     {"gif", "image/gif"},
      {"jpeg", "image/jpeg"}, {"jpg", "image/jpeg"},    {"pdf", "application/pdf"},
      {"png", "image/png"},   {"svg", "image/svg+xml"}, {"webp", "image/webp"}};
  const auto found = types.find(extension_of(path));
  return found != types.end() ? found->second : unknown_type;
}

KeptFiles files_to_keep(const Files& handed_in) {
  KeptFiles kept;
  for (const auto& [path, file] : handed_in) {
    if (extension_of(path) == "ipynb" && add_notebook(path, file.bytes, kept)) continue;
    const bool is_drawn = media_type_of(path) != unknown_type;
    auto text = is_drawn ? std::nullopt : text_of(path, file.bytes);
    if (!text && (is_drawn || is_worth_a_download(path))) {
      add_download(path, to_base64(file.bytes), kept);
    } else {
      kept.list.push_back({path, std::move(text)});
    }
  }
  fit_texts(handed_in, kept);
  return kept;
}

void cite_kept_files(const std::vector<KeptFile>& files, std::vector<CriterionResult>& criteria) {
  for (CriterionResult& criterion : criteria) {
    const std::string part = ascii_lower(criterion.name.substr(0, criterion.name.find(": ")));
    for (Evidence& evidence : criterion.evidence) {
      const auto fit = [&](const KeptFile& file) {
        return std::tuple{has_quote(file, evidence), file.path == evidence.file,
                          ascii_lower(file.path).contains(part),
                          file.path.ends_with('/' + evidence.file)};
      };
      const auto best = std::ranges::max_element(files, {}, fit);
      if (best != files.end() && has_quote(*best, evidence)) evidence.file = best->path;
    }
  }
}

}  // namespace homeroom::gradebook
