#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "base/pattern.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "documents/formats.hpp"
#include "documents/pdf_layout.hpp"

namespace homeroom::documents {
namespace {

// A scanner may stamp a few words of real text on its picture.
constexpr std::size_t fewest_bytes_on_a_page = 25;

std::vector<Document> read_pages(const std::string& name, const std::string& bytes,
                                 Messages& warnings) {
  const std::string_view unpadded = trim(bytes, std::string_view{"\0 \r\n", 4});
  const bool is_whole =
      bytes.substr(0, 1024).contains("%PDF") &&
      unpadded.substr(unpadded.size() - std::min<std::size_t>(unpadded.size(), 4096))
          .contains("%%EOF");
  if (!is_whole) refuse_damaged(name);
  const auto result = convert(
      {"pdftotext", "-tsv", "-l", std::to_string(limits::document_pages + 1), "/dev/stdin", "-"},
      bytes);
  if (!result)
    throw Error{Code::unavailable,
                {"PDFs are read by pdftotext, which is not installed",
                 "Run `sudo apt install poppler-utils`."}};
  if (result->errors.contains("Incorrect password") || result->errors.contains("security handler"))
    refuse_encrypted(name);
  if (result->hit_a_limit) refuse_size(name, "2 minutes, 2 GB and 256 MB of output to read it");
  if (result->exit_code != 0) refuse_damaged(name);
  // Poppler also complains of sound files, mostly about their fonts.
  static const Pattern damage{
      "(?i)illegal character|flate|endstream|wrong type|unknown operator|weird page"};
  if (damage.found_in(result->errors))
    warnings.push_back(
        name + " is damaged, and some of its text may be missing. Download or export it again.");
  std::vector<Document> pages = read_layout(result->output);
  if (pages.size() > limits::document_pages)
    refuse_size(name, counted(limits::document_pages, "page"));
  return pages;
}

std::size_t size_of(const Document& page) {
  std::size_t size = 0;
  for (const Section& section : page.sections)
    size += section.title.size() + join(section.paragraphs, "").size();
  return size;
}

// Those with next to no text, and a picture that is large enough to hold some.
std::vector<std::int64_t> scanned_pages(const std::vector<Document>& pages,
                                        const std::string& bytes) {
  const auto is_bare = [](const Document& page) { return size_of(page) < fewest_bytes_on_a_page; };
  if (std::ranges::none_of(pages, is_bare)) return {};
  std::vector<std::int64_t> scanned;
  const std::string pictures =
      convert({"pdfimages", "-list", "/dev/stdin"}, bytes).value_or(Converted{}).output;
  for (const auto row : lines(pictures)) {
    const auto cells = split(row, " ");  // page, number, type, width, height…
    const auto page = cells.size() > 4 ? parse_number<std::int64_t>(cells[0]) : std::nullopt;
    if (page >= 1 && page <= std::ssize(pages) && is_bare(pages[*page - 1]) &&
        parse_number<int>(cells[3]) >= 300 && (scanned.empty() || scanned.back() != page))
      scanned.push_back(*page);
  }
  return scanned;
}

std::string recognise(const std::string& bytes, std::int64_t page) {
  const std::string number = std::to_string(page);
  const auto picture = convert(
      {"pdftoppm", "-gray", "-scale-to", "2600", "-f", number, "-l", number, "/dev/stdin"}, bytes);
  if (!picture || picture->exit_code != 0) return "";
  return convert({"tesseract", "stdin", "stdout"}, picture->output).value_or(Converted{}).output;
}

void read_scans(const std::string& name, const std::string& bytes, std::vector<Document>& pages,
                Document& document, const Progress& progress) {
  std::vector<std::int64_t> scanned = scanned_pages(pages, bytes);
  if (scanned.empty()) return;
  const bool can_recognise = convert({"tesseract", "--version"}, "").has_value();
  if (can_recognise) {
    if (scanned.size() > limits::scanned_pages)
      refuse_size(name, counted(limits::scanned_pages, "scanned page"));
    std::atomic<std::size_t> done = 0;
    parallel_for(
        scanned.size(),
        [&](std::size_t index) {
          progress({"Reading scanned pages", done++, scanned.size()});
          Document recognised;
          add_plain_text(recognise(bytes, scanned[index]), scanned[index], recognised);
          Document& page = pages[scanned[index] - 1];
          if (size_of(recognised) > size_of(page)) page = std::move(recognised);
        },
        available_cores());
  }
  std::erase_if(scanned, [&](std::int64_t page) { return size_of(pages[page - 1]) > 0; });
  if (scanned.empty()) return;
  document.warnings.push_back(fmt::format(
      "{} of {} {} no text ({}). {}", counted(scanned.size(), "scanned page"), name,
      scanned.size() == 1 ? "has" : "have", shorten(fmt::to_string(fmt::join(scanned, ", ")), 60),
      can_recognise ? "Tesseract found none."
                    : "To read scans, run `sudo apt install tesseract-ocr`."));
}

// A slide that is shown bit by bit is many pages, of which the last has it all.
bool is_built_on(const Document& page, const Document& next) {
  if (page.sections.size() != 1 || next.sections.size() != 1 || page.sections[0].title.empty() ||
      page.sections[0].title != next.sections[0].title)
    return false;
  const std::string all = one_line(join(next.sections[0].paragraphs, " "));
  return std::ranges::all_of(page.sections[0].paragraphs,
                             [&](const std::string& each) { return all.contains(one_line(each)); });
}

}  // namespace

Document read_pdf(const std::string& name, const std::string& bytes, const Progress& progress) {
  Document document;
  std::vector<Document> pages = read_pages(name, bytes, document.warnings);
  read_scans(name, bytes, pages, document, progress);
  for (std::size_t index = 0; index < pages.size(); ++index) {
    if (index + 1 < pages.size() && is_built_on(pages[index], pages[index + 1])) continue;
    for (Section& section : pages[index].sections) {
      if (section.title.empty() && !document.sections.empty())
        section.title = document.sections.back().title;
      document.sections.push_back(std::move(section));
    }
  }
  return document;
}

}  // namespace homeroom::documents
