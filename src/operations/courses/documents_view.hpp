// Documents, as the rows of a view.
#pragma once
#include "core/view.hpp"
#include "courses/material/ingest.hpp"

namespace homeroom::operations {

inline View documents_view(const std::vector<courses::DocumentSummary>& documents) {
  View view{.headings = {"ID", "NAME", "CHUNKS", "SOURCE"}};
  for (const auto& each : documents)
    view.rows.push_back(
        {each.document_id, each.document_name, std::to_string(each.chunk_count), each.source_path});
  return view;
}

}  // namespace homeroom::operations
