// Lists a page's words, in the order in which they were drawn. Each row is a kind and its fields,
// with tabs between them. Places are in points from the top left.
//
//   page  width  height  "picture" if it has a large one, "blank" or "other"
//   dot   left  middle                                        a small mark, which may be a bullet
//   rule  left  right  middle                                 a thin level stroke
//   word  left  right  baseline  size  style  address  text
//
// A style has b for bold, i for italic, m for monospaced, and s if a space comes before the word.
// It and the address start with a dash, so that no field is empty.
#pragma once
#include <string>

#include "pdfium.hpp"

namespace homeroom::pdf_reader {

std::string rows_of(Handle document, Handle page);

}  // namespace homeroom::pdf_reader
