// Finds headings and paragraphs in the words and boxes that `pdftotext -tsv` lists.
#pragma once
#include "documents/document.hpp"

namespace homeroom::documents {

// One for each page. Running headers and footers are left out.
std::vector<Document> read_layout(std::string_view table);

}  // namespace homeroom::documents
