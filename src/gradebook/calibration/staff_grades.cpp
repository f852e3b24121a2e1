#include "gradebook/calibration/staff_grades.hpp"

#include <fmt/core.h>

#include <span>

#include "base/csv.hpp"
#include "base/error.hpp"
#include "base/file_set.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::gradebook {
namespace {

// "Readability (3 pts)", Canvas's "Readability - Points" and "readability" are one heading.
std::string plain(std::string_view heading, bool without_trimmings = true) {
  static const Pattern trimmings{
      R"(\s*([(\[][^()\[\]]*\d[^()\[\]]*[)\]]|/ ?\d[\d.,]*|[-_ ]+(points|pts|score))$)"};
  static const Pattern gap{R"([\pP\pZ\s]+)"};
  const auto nothing = [](const auto&) { return ""; };
  return gap.replace(without_trimmings ? trimmings.replace(fold(heading), nothing) : fold(heading),
                     nothing);
}

std::optional<std::size_t> column_of(const CsvRow& header,
                                     std::initializer_list<std::string_view> names) {
  return column_of(header, names, [](const std::string& cell) { return plain(cell, false); });
}

std::string cell(const CsvRow& row, std::size_t column) {
  return column < row.cells.size() ? row.cells[column] : "";
}

class Reader {
 public:
  Reader(std::string file, const std::vector<Measure>& measures,
         const std::vector<SubmissionResult>& submissions, std::string title)
      : file_{std::move(file)}, measures_{measures}, title_{std::move(title)} {
    for (const SubmissionResult& each : submissions) ids_[each.id] = each.id;
    for (const SubmissionResult& each : submissions) ids_.try_emplace(fold(each.id), each.id);
    grades_.points.resize(measures.size());
  }

  // Empty unless a row is a header: one with a column of ids, and one of points.
  std::optional<StaffGrades> read(const std::vector<CsvRow>& rows) {
    constexpr std::ptrdiff_t most_title_rows = 30;
    for (auto header = rows.begin();
         header != rows.end() && header - rows.begin() < most_title_rows; ++header) {
      if (!read_header(*header, std::span{header + 1, rows.end()})) continue;
      std::for_each(header + 1, rows.end(), [&](const CsvRow& row) { read_row(row); });
      if (!strangers_.empty()) {
        grades_.warnings.push_back(fmt::format("The run has no submission for {} in {}: {}",
                                               counted(strangers_.size(), "row"), file_,
                                               shorten(join(strangers_, ", "), 200)));
      }
      return std::move(grades_);
    }
    return std::nullopt;
  }

 private:
  [[noreturn]] void fail(const CsvRow& row, const std::string& cause,
                         const std::string& remedy) const {
    throw Error{Code::invalid_input,
                {fmt::format("{}, line {}: {}", file_, row.line, cause), remedy}};
  }

  std::optional<std::size_t> measure_named(std::string_view heading) const {
    const std::string name = plain(heading);
    for (const std::string& wanted : {plain(heading, false), name}) {
      const auto found = std::ranges::find_if(
          measures_, [&](const Measure& each) { return plain(each.name, false) == wanted; });
      if (found != measures_.end()) return found - measures_.begin();
    }
    // The total is the last measure. Canvas heads its column with the assignment's title.
    if (one_of(name, {"score", "grade", "points", "mark", "marks", "sum", "totalmarks"}) ||
        name == plain(title_, false))
      return measures_.size() - 1;
    return std::nullopt;
  }

  std::optional<std::string> submission_in(const CsvRow& row, std::size_t column) const {
    const std::string written = cell(row, column);
    auto id = ids_.find(written);
    if (id == ids_.end())
      id = ids_.find(fold(
          trim(written.ends_with(".0") ? written.substr(0, written.size() - 2) : written, "'")));
    return id == ids_.end() ? std::nullopt : std::optional{id->second};
  }

  // Of the columns headed like ids, the one that holds most of the run's.
  std::optional<std::size_t> column_of_ids(const CsvRow& header,
                                           std::span<const CsvRow> rows) const {
    static const Pattern heading{
        "(s|sis|student|user|canvas|submission|net)*id|submission|student|(student|user|file)?"
        "name"};
    std::optional<std::size_t> best;
    std::ptrdiff_t most = -1;
    for (std::size_t column = 0; column < header.cells.size(); ++column) {
      if (!heading.matches(plain(header.cells[column], false))) continue;
      const auto count = std::ranges::count_if(
          rows, [&](const CsvRow& row) { return submission_in(row, column).has_value(); });
      if (count > most) best = column;
      most = std::max(most, count);
    }
    return best;
  }

  bool read_header(const CsvRow& header, std::span<const CsvRow> rows) {
    // Not a bare "(9)", which is how Canvas gives the assignment's id.
    static const Pattern scale{
        R"((?i)(?:/ ?|out of |max:? )(\d+(?:\.\d+)?)|(\d+(?:\.\d+)?) ?(?:pts?|points|marks)[)\]])"};
    const auto id = column_of_ids(header, rows);
    if (!id) return false;
    id_column_ = *id;
    width_ = header.cells.size();
    criterion_column_ = column_of(header, {"criterion", "criteria"});
    for (std::size_t column = 0; column < width_; ++column) {
      const auto measure = measure_named(header.cells[column]);
      if (!measure || column == id_column_) continue;
      if (const auto stated = scale.find(header.cells[column])) {
        const auto most = parse_number<double>((*stated)[(*stated)[1].empty() ? 2 : 1]);
        if (most > 0) possible_[column] = *most;
      }
      if (!columns_.try_emplace(*measure, column).second)
        fail(header, fmt::format("more than one column could be \"{}\"", measures_[*measure].name),
             "Remove or rename all but one.");
    }
    if (!columns_.contains(measures_.size() - 1)) criterion_column_.reset();
    return !columns_.empty();
  }

  // Empty for work that was not graded.
  std::optional<double> number_in(const CsvRow& row, std::size_t column) const {
    static const Pattern number{R"(^'?\+?(\d+(?:[.,]\d*)?|[.,]\d+) ?(?i:pts?|points?)?$)"};
    const std::string text = cell(row, column);
    if (one_of(ascii_lower(text), {"", "-", "–", "—", "ex", "excused", "n/a", "na", "#n/a", "null",
                                   "none", "nan", "(read only)"}))
      return std::nullopt;
    const auto match = number.find(text);
    if (!match)
      fail(row, fmt::format("\"{}\" is not a number of points", shorten(text, 40)),
           "Write it like 2.5, or leave the cell empty.");
    return parse_number<double>(replace_all((*match)[1], ",", "."));
  }

  void add(const CsvRow& row, const std::string& id, std::size_t measure, std::size_t column) {
    auto points = number_in(row, column);
    if (!points) return;
    const auto& [name, criterion, most] = measures_[measure];
    const double out_of = possible_.contains(column) ? possible_[column] : most;
    // A total may hold extra credit, but not so much that it must be on another scale.
    if (*points > out_of * (criterion ? 1 : 1.25)) {
      fail(row, fmt::format("\"{}\" has {} points, out of {}", name, *points, out_of),
           "Use the run's scale, or give yours in a row under the headings that starts with Points "
           "Possible.");
    }
    if (out_of != most) points = rounded(*points * most / out_of);
    const auto [known, is_new] = grades_.points[measure].try_emplace(id, *points);
    if (!is_new && known->second != *points)
      fail(row, fmt::format("{} has two grades for \"{}\"", id, name), "Keep one of the rows.");
  }

  void read_row(const CsvRow& row) {
    if (std::ranges::any_of(
            row.cells, [](const std::string& each) { return fold(each) == "points possible"; })) {
      for (const auto& [measure, column] : columns_) {
        if (const auto most = number_in(row, column); most > 0) possible_[column] = *most;
      }
      return;
    }
    const auto id = submission_in(row, id_column_);
    if (!id) {
      if (!cell(row, id_column_).empty()) strangers_.push_back(cell(row, id_column_));
      return;
    }
    if (std::any_of(
            row.cells.begin() + static_cast<std::ptrdiff_t>(std::min(width_, row.cells.size())),
            row.cells.end(), [](const std::string& each) { return !each.empty(); }))
      fail(row, "it has more cells than there are headings",
           "Write 2.5 rather than 2,5, and put quotes around text that holds a comma.");
    if (!criterion_column_) {
      for (const auto& [measure, column] : columns_) add(row, *id, measure, column);
    } else if (const auto measure = measure_named(cell(row, *criterion_column_))) {
      add(row, *id, *measure, columns_.at(measures_.size() - 1));
    } else if (grades_.warnings.size() < 10) {
      add_once(grades_.warnings, {fmt::format("The run has no criterion named \"{}\".",
                                              shorten(cell(row, *criterion_column_), 100))});
    }
  }

  std::string file_;
  const std::vector<Measure>& measures_;
  std::string title_;
  std::map<std::string, std::string> ids_;  // as written and folded

  std::size_t id_column_ = 0;
  std::size_t width_ = 0;
  std::optional<std::size_t> criterion_column_;  // when each row is one criterion
  std::map<std::size_t, std::size_t> columns_;   // by measure
  std::map<std::size_t, double> possible_;       // by column
  std::vector<std::string> strangers_;
  StaffGrades grades_;
};

}  // namespace

StaffGrades read_staff_grades(const std::string& file, std::string_view bytes,
                              const std::vector<Measure>& measures, const Run& run) {
  auto grades = read_sheet(file, bytes, [&](const std::vector<CsvRow>& rows) {
    return Reader{file, measures, run.submissions, run.title}.read(rows);
  });
  if (grades) return std::move(*grades);
  std::vector<std::string> names;
  std::ranges::transform(measures, std::back_inserter(names), &Measure::name);
  throw Error{
      Code::invalid_input,
      {file + " has no row of headings with an id and something to compare",
       fmt::format("Head its columns with id, and any of: {}.", shorten(join(names, ", "), 400))}};
}

}  // namespace homeroom::gradebook
