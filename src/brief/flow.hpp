// Gathers loose text into paragraphs, with white space as a browser would show it.
#pragma once
#include <string_view>

#include "brief/document.hpp"

namespace homeroom::brief {

// What the enclosing elements give to the text inside them.
struct Look {
  unsigned styles = 0;
  std::string url;
};

class Flow {
 public:
  // Also finds the equations and web addresses that are written as plain text.
  void add_text(std::string_view text, const Look& look);
  void add_line_break();
  void add_span(Span span, const Look& look);
  void add_block(Block block);
  void end_paragraph();
  Blocks finish();

 private:
  void add_words(std::string_view text, const Look& look);
  void push(Span span);

  Blocks blocks_;
  Spans spans_;
  // White space waits until text follows it, so no paragraph or style starts or ends with any.
  int waiting_breaks_ = 0;
  bool waiting_space_ = false;
  std::string waiting_indent_;
};

}  // namespace homeroom::brief
