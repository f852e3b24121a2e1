#include "grading/review/redaction.hpp"

#include <span>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "grading/review/addressed.hpp"
#include "grading/review/signatures.hpp"

namespace homeroom::grading {
namespace {

using Place = Anonymizer::Place;

// Code, a string or a comment, or as much of one as is on one line.
struct Piece {
  Place place;
  std::string_view text;
  std::size_t line;
  bool is_staffs = false;
  bool is_addressed = false;
};

std::vector<Piece> pieces_of(std::string_view source, const std::vector<syntax::Prose>& prose) {
  std::vector<Piece> pieces;
  std::size_t line = 1;
  const auto add = [&](Place place, std::string_view text) {
    for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
      pieces.push_back({place, text.substr(0, end), line++});
      text.remove_prefix(end + 1);
    }
    if (!text.empty()) pieces.push_back({place, text, line});
  };
  std::size_t done = 0;
  for (const auto& [kind, text] : prose) {
    add(Place::code, source.substr(done, start_in(source, text) - done));
    add(kind == syntax::Prose::Kind::comment ? Place::comment : Place::string, text);
    done = end_in(source, text);
  }
  add(Place::code, source.substr(done));
  return pieces;
}

// Looks at each piece, then at each few in a row, since a sentence may be spread over them.
void mark_addressed(std::vector<Piece>& pieces) {
  std::vector<Piece*> worded;
  std::string all;
  for (Piece& piece : pieces) {
    // Code reads as a sentence only where a comment or string was left open.
    static const Pattern sentence{R"(\pL+ \pL+ \pL+)"};
    if (piece.place == Place::code && !sentence.found_in(piece.text)) continue;
    if (piece.is_staffs || std::ranges::none_of(piece.text, [](char byte) {
          return static_cast<unsigned char>(byte) >= '0';
        }))
      continue;
    worded.push_back(&piece);
    all.append(piece.text).append(" ");
  }
  if (!is_addressed_to_grader(all)) return;
  constexpr std::size_t widest = 6;
  for (std::size_t width = 1; width <= widest; ++width) {
    for (std::size_t first = 0; first + width <= worded.size(); ++first) {
      const auto run = std::span{worded}.subspan(first, width);
      const bool is_one_text = std::ranges::all_of(run, [&](const Piece* each) {
        return !each->is_addressed && each->place == run[0]->place &&
               (width == 1 || each->place != Place::code);
      });
      if (!is_one_text) continue;
      std::string text;
      for (const Piece* each : run) text.append(each->text).append(" ");
      if (!is_addressed_to_grader(text)) continue;
      for (Piece* each : run) each->is_addressed = true;
    }
  }
}

void add_line(std::vector<ShownLine>& lines, std::string text, std::size_t number,
              bool lost_a_comment) {
  text.erase(text.find_last_not_of(" \t") + 1);
  if (text.empty() && (lost_a_comment || lines.empty() || lines.back().text.empty())) return;
  lines.push_back({std::move(text), number});
}

}  // namespace

Redacted Redactor::redact(std::string_view source, const std::vector<syntax::Prose>& prose,
                          Comments comments) const {
  static const Pattern long_name{R"([\pL\d_]{12,})"};
  static const Pattern long_number{R"(\b\d{5,}\b)"};
  // Some models read these as line ends.
  static const Pattern line_break{R"([\x{2028}\x{2029}])"};
  const auto source_lines = lines(source);
  std::vector<Piece> pieces = pieces_of(source, prose);
  for (Piece& piece : pieces)
    piece.is_staffs = staff_lines.contains(trim(source_lines[piece.line - 1]));
  mark_addressed(pieces);

  Redacted redacted;
  for (auto piece = pieces.begin(); piece != pieces.end();) {
    const std::size_t number = piece->line;
    const bool is_credit = !piece->is_staffs && assigns_signature(source_lines[number - 1]);
    std::string text;
    bool lost_a_comment = false;
    for (; piece != pieces.end() && piece->line == number; ++piece) {
      if (piece->is_addressed && !redacted.addressed)
        redacted.addressed = {one_line(piece->text), number};
      if (piece->place == Place::comment &&
          (comments == Comments::withheld || piece->is_addressed)) {
        lost_a_comment = true;
        if (!text.empty() && !text.ends_with(' ')) text += ' ';
      } else if (piece->is_addressed) {
        text += piece->place == Place::string ? "\"WITHHELD\"" : "WITHHELD ";
      } else if (is_credit && piece->place != Place::comment) {
        text += piece->place == Place::string
                    ? "\"REDACTED\""
                    : long_number.replace(piece->text, [](const auto&) { return redacted_mark; });
      } else if (piece->is_staffs) {
        text += piece->text;
      } else {
        text += long_name.replace(anonymizer.clean(piece->text, piece->place),
                                  [&](const Pattern::Match& name) {
                                    if (!is_name_addressed_to_grader(name[0]))
                                      return std::string{name[0]};
                                    if (!redacted.addressed)
                                      redacted.addressed = {std::string{name[0]}, number};
                                    return std::string{"WITHHELD"};
                                  });
      }
    }
    add_line(redacted.lines, line_break.replace(printable(text), [](const auto&) { return " "; }),
             number, lost_a_comment);
  }
  if (!redacted.lines.empty() && redacted.lines.back().text.empty()) redacted.lines.pop_back();
  return redacted;
}

}  // namespace homeroom::grading
