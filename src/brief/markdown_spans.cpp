#include "brief/markdown_spans.hpp"

#include <fmt/core.h>

#include <array>
#include <span>

#include "base/pattern.hpp"
#include "base/text.hpp"
#include "base/url.hpp"

namespace homeroom::brief {
namespace {

struct Markup {
  Style style;
  std::string_view marker;  // empty where Markdown has none
  std::string_view tag;
};
constexpr std::array<Markup, 6> markups{{{bold, "**", "strong"},
                                         {italic, "*", "em"},
                                         {strikethrough, "~~", "del"},
                                         {underline, "", "ins"},
                                         {superscript, "", "sup"},
                                         {subscript, "", "sub"}}};

bool is_word_byte(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0; }

std::string code_span(const std::string& code) {
  const std::string fence = fence_for(code, 1);
  const char* pad = code.starts_with('`') || code.ends_with('`') ? " " : "";
  return fmt::format("{0}{1}{2}{1}{0}", fence, pad, code);
}

std::string destination(const Target& target) {
  if (!target.file.empty()) return percent_encode(target.file, "/");
  static const Pattern entity{R"(&(#?\w+;))"};
  return entity.replace(percent_encode(target.url, "%:/?#@!$&'*+,;="),
                        [](const auto& match) { return fmt::format("&amp;{}", match[1]); });
}

// GitHub reads two dollar signs as an equation if the second follows a character.
bool dollars_could_pair(const Spans& spans) {
  static const Pattern pair{R"((?s)\$(.*\S)?\$)"};
  std::string text;
  for (const Span& span : spans) text += span.kind == Span::Kind::math ? "$$" : span.text;
  return pair.found_in(text);
}

template <class Key, class Visit>
void for_each_run(std::span<const Span> spans, Key key, Visit visit) {
  while (!spans.empty()) {
    const auto end =
        std::ranges::find_if(spans, [&](const Span& span) { return key(span) != key(spans[0]); });
    visit(std::span{spans.begin(), end});
    spans = {end, spans.end()};
  }
}

class Writer {
 public:
  Writer(const Spans& spans, Lines lines)
      : lines_{lines}, guard_dollars_{dollars_could_pair(spans)} {
    for_each_run(
        spans, [](const Span& span) { return span.link; }, [&](auto run) { write_link(run); });
  }

  std::string finish() {
    for (const auto& [open, close, markup] : emphases_) {
      if (!markup->marker.empty() && flanks(open - 1, open + 1) && flanks(close + 1, close - 1)) {
        pieces_[open].text = pieces_[close].text = markup->marker;
      }
    }
    std::string text;
    for (const Piece& piece : pieces_) text += piece.text;
    return text;
  }

 private:
  struct Piece {
    std::string text;
    bool is_emphasis = false;
  };
  struct Emphasis {
    std::size_t open;
    std::size_t close;
    const Markup* markup;
  };

  // Whether asterisks between these two pieces are sure to count. Where not, an HTML tag stays.
  bool flanks(std::size_t outside, std::size_t inside) const {
    const auto edge = [&](std::size_t piece, std::size_t facing) {
      const std::string& text = pieces_[piece].text;
      return (piece < facing ? last_character(text) : first_character(text)).code;
    };
    if (pieces_[inside].is_emphasis) return false;
    if (outside >= pieces_.size()) return true;
    if (pieces_[outside].is_emphasis) return false;
    const char32_t out = edge(outside, inside);
    return out == ' ' || out == '\n' ||
           (out < 0x80 && !std::isalnum(static_cast<int>(out)) && out != '*' && out != '~' &&
            is_letter_or_digit(edge(inside, outside)));
  }

  void write(std::string text) {
    if (!text.empty()) pieces_.push_back({std::move(text)});
  }

  void write_link(std::span<const Span> run) {
    if (run[0].link.empty()) return write_styles(run, 0);
    const std::string address = destination(run[0].link);
    if (run.size() == 1 && run[0].styles == 0 && run[0].text == address &&
        address.starts_with("http")) {
      return write('<' + address + '>');
    }
    write("[");
    write_styles(run, 0);
    write("](" + address + ')');
  }

  void write_styles(std::span<const Span> spans, std::size_t level) {
    if (level == markups.size()) {
      for (const Span& span : spans) write_span(span);
      return;
    }
    const Markup& markup = markups[level];
    const auto has_style = [&](const Span& span) { return (span.styles & markup.style) != 0; };
    for_each_run(spans, has_style, [&](auto run) {
      if (!has_style(run[0])) return write_styles(run, level + 1);
      const std::size_t open = pieces_.size();
      pieces_.push_back({fmt::format("<{}>", markup.tag), true});
      write_styles(run, level + 1);
      emphases_.push_back({open, pieces_.size(), &markup});
      pieces_.push_back({fmt::format("</{}>", markup.tag), true});
    });
  }

  void write_span(const Span& span) {
    switch (span.kind) {
      case Span::Kind::line_break:
        return write(lines_ == Lines::one ? "<br>" : "<br>\n");
      case Span::Kind::math:
        return write('$' + code_span(span.text) + '$');
      case Span::Kind::image:
        return write(fmt::format("![{}]({})", escape(span.text), destination(span.picture)));
      case Span::Kind::text:
        if ((span.styles & monospace) == 0) return write(escape_line_start(escape(span.text)));
        // Two code spans that touch would read as one.
        if (!pieces_.empty() && pieces_.back().text.ends_with('`')) write("<!-- -->");
        return write(code_span(span.text));
    }
  }

  std::string escape(std::string_view text) const {
    std::string escaped;
    for (std::size_t at = 0; at < text.size(); ++at) {
      const char byte = text[at];
      const char before = at > 0 ? text[at - 1] : '\0';
      const char after = at + 1 < text.size() ? text[at + 1] : '\0';
      if (byte == '$' && guard_dollars_) {
        escaped += "<span>$</span>";
        continue;
      }
      if (std::string_view{"\\*`[]~"}.contains(byte) ||
          (byte == '_' && !(is_word_byte(before) && is_word_byte(after))) ||
          ((byte == '<' || byte == '&') && after != ' ') || (byte == '!' && after == '\0') ||
          (byte == '#' && !is_word_byte(before) && (after == '\0' || after == '#')) ||
          (byte == '|' && lines_ == Lines::many) ||
          // GitHub would link the address itself, and take our backslashes into it.
          (byte == ':' && after == '/') || (byte == '.' && text.substr(0, at).ends_with("www"))) {
        escaped += '\\';
      }
      escaped += byte;
    }
    return escaped;
  }

  std::string escape_line_start(std::string text) const {
    static const Pattern opener{R"(^(?:\d+([.)])(?: |$)|([-+#>=:])))"};
    if (!pieces_.empty() && !pieces_.back().text.ends_with('\n')) return text;
    if (const auto match = opener.find(text)) {
      text.insert(start_in(text, (*match)[1].empty() ? (*match)[2] : (*match)[1]), "\\");
    }
    return text;
  }

  Lines lines_;
  bool guard_dollars_;
  std::vector<Piece> pieces_;
  std::vector<Emphasis> emphases_;
};

}  // namespace

std::string fence_for(std::string_view text, std::size_t at_least) {
  std::size_t run = 0;
  for (const char byte : text) {
    run = byte == '`' ? run + 1 : 0;
    at_least = std::max(at_least, run + 1);
  }
  return std::string(at_least, '`');
}

std::string spans_to_markdown(const Spans& spans, Lines lines) {
  return Writer{spans, lines}.finish();
}

}  // namespace homeroom::brief
