#include "brief/flow.hpp"

#include "base/pattern.hpp"
#include "base/text.hpp"

namespace homeroom::brief {
namespace {

constexpr char32_t no_break_space = 0xA0;

bool is_invisible(char32_t code) {
  return (code < ' ' && !is_space(code)) || code == 0x200B || code == 0xFEFF;
}

// Punctuation after an address belongs to the sentence.
std::string_view without_final_punctuation(std::string_view url) {
  const std::string_view punctuation = url.contains('(') ? ".,;:!?'*" : ".,;:!?'*)";
  return url.substr(0, url.find_last_not_of(punctuation) + 1);
}

}  // namespace

void Flow::add_text(std::string_view text, const Look& look) {
  // An equation cannot hold its own opener, so one that is never closed is not searched to the end.
  static const Pattern special{
      R"((?s)\\\(((?:[^\\]|\\[^(])+?)\\\)|\\\[((?:[^\\]|\\[^\[])+?)\\\]|\$\$(.+?)\$\$)"
      R"(|\b((?:https?://|www\.)\w[^\s\pZ<>"“”\]]*))"};
  const bool may_match =
      text.contains('\\') || text.contains("$$") || text.contains("://") || text.contains("www.");
  std::size_t done = 0;
  while (may_match && (look.styles & monospace) == 0) {
    const auto match = special.find(text, done);
    if (!match) break;
    add_words(text.substr(done, start_in(text, (*match)[0]) - done), look);
    if (const auto url = without_final_punctuation((*match)[4]); !url.empty()) {
      const std::string address = (url.starts_with("www.") ? "https://" : "") + std::string{url};
      add_words(url, {look.styles, look.url.empty() ? address : look.url});
      done = end_in(text, url);
      continue;
    }
    const auto latex = one_line((*match)[0].substr(2, (*match)[0].size() - 4));
    if (latex.empty()) {
      add_words((*match)[0], look);
    } else {
      add_span({.kind = Span::Kind::math, .text = latex}, look);
    }
    done = end_in(text, (*match)[0]);
  }
  add_words(text.substr(done), look);
}

void Flow::add_words(std::string_view text, const Look& look) {
  std::string word;
  const auto end_word = [&] {
    if (!word.empty()) add_span(plain(std::exchange(word, {})), look);
  };
  for_each_character(text, [&](Character character) {
    if (is_invisible(character.code)) return;
    if (!is_space(character.code)) {
      word += character.bytes;
      return;
    }
    end_word();
    // People indent with no-break spaces, above all in code that is pasted as paragraphs.
    if (character.code == no_break_space && (spans_.empty() || waiting_breaks_ > 0)) {
      waiting_indent_ += character.bytes;
    } else if (!waiting_indent_.empty() && character.code == ' ') {
      waiting_indent_ += "\u00A0";
    } else {
      waiting_space_ = true;
    }
  });
  end_word();
}

void Flow::add_line_break() {
  waiting_breaks_ = std::min(waiting_breaks_ + 1, 2);
  waiting_indent_.clear();
}

void Flow::add_span(Span span, const Look& look) {
  span.styles = span.kind == Span::Kind::text ? look.styles : look.styles & ~monospace;
  span.link.url = look.url;
  if (!spans_.empty()) {
    Span gap{.text = " ",
             .styles = span.styles & spans_.back().styles,
             .link = span.link == spans_.back().link ? span.link : Target{}};
    if (waiting_breaks_ > 0) {
      gap.kind = Span::Kind::line_break;
      gap.text = "\n";
      spans_.insert(spans_.end(), waiting_breaks_, gap);
    } else if (waiting_space_) {
      push(std::move(gap));
    }
  }
  if (waiting_indent_.size() > std::string_view{"\u00A0"}.size()) push(plain(waiting_indent_));
  waiting_breaks_ = 0;
  waiting_space_ = false;
  waiting_indent_.clear();
  push(std::move(span));
}

void Flow::push(Span span) {
  if (!spans_.empty() && span.kind == Span::Kind::text && spans_.back().kind == span.kind &&
      spans_.back().styles == span.styles && spans_.back().link == span.link) {
    spans_.back().text += span.text;
  } else {
    spans_.push_back(std::move(span));
  }
}

void Flow::end_paragraph() {
  if (!spans_.empty()) {
    const bool lone_equation =
        spans_.size() == 1 && spans_[0].kind == Span::Kind::math && spans_[0].link.empty();
    blocks_.push_back({.kind = lone_equation ? Block::Kind::math : Block::Kind::paragraph,
                       .spans = std::exchange(spans_, {})});
  }
  waiting_breaks_ = 0;
  waiting_indent_.clear();
}

void Flow::add_block(Block block) {
  end_paragraph();
  blocks_.push_back(std::move(block));
}

Blocks Flow::finish() {
  end_paragraph();
  return std::move(blocks_);
}

}  // namespace homeroom::brief
